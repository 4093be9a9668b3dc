"""Runs a command, as an unprivileged user if this is root: PostgreSQL refuses to start otherwise."""

import os
import sys

NOBODY = 65534

if __name__ == "__main__":
    if os.getuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    os.execvp(sys.argv[1], sys.argv[1:])
