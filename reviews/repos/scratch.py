"""Temporary folders that a later test run removes if their maker was killed."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

PREFIX = "localdost-run-"


def hold(folder: str) -> int:
    """Marks the folder as in use until the descriptor is closed, or the process dies."""
    claim = os.open(folder, os.O_RDONLY)
    fcntl.flock(claim, fcntl.LOCK_EX)
    return claim


@contextmanager
def scratch_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix=PREFIX) as folder:
        claim = hold(folder)
        try:
            yield folder
        finally:
            os.close(claim)
