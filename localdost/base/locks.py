import fcntl
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def locked(path: str, wait: bool = True) -> Iterator[bool]:
    """Yields whether it has the lock: one holder on this machine at a time, until its process dies."""
    with open(path, "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours
