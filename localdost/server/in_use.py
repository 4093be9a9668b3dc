"""Keeps a restore and a running server apart. The system frees each lock when its process ends."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from localdost.base.locks import locked
from localdost.base.paths import home
from localdost.server.startup import database_errors
from reviews.engine.errors import InputError

LOCK = "in-use.lock"


def share_home() -> None:
    """For the rest of this process's life. It waits for a restore that is under way."""
    with database_errors():
        fcntl.flock(os.open(home(LOCK), os.O_RDWR | os.O_CREAT, 0o600), fcntl.LOCK_SH)


@contextmanager
def lock_home() -> Iterator[None]:
    with locked(home(LOCK), wait=False) as is_ours:
        if not is_ours:
            raise InputError(f"A server or a worker is using {home()}. Stop it first.")
        yield
