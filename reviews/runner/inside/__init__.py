"""Programs that run inside the sandbox, on whichever Python is there: standard library only, from 3.7 on."""
