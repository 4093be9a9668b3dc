"""How a step tells its caller where it is. A caller cancels by raising from either call."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Log = Callable[[str], None]
# with progress("scope") as log: log("3 files")
Progress = Callable[[str], AbstractContextManager[Log]]


@contextmanager
def silent(stage: str) -> Iterator[Log]:
    yield lambda line: None
