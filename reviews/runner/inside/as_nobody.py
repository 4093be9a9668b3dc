"""Runs a command, as an unprivileged user if this is root: PostgreSQL refuses to start otherwise."""

import os
import shutil
import sys

NOBODY = 65534

if __name__ == "__main__":
    program = shutil.which(sys.argv[1]) or sys.exit(127)  # afterwards, Python's own files may be out of reach
    if os.getuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    os.execv(program, sys.argv[1:])
