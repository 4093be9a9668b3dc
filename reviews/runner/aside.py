"""Work that goes on beside a test run, on a thread of its own."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar

from reviews.runner.output import Transcript

POLL_SECONDS = 0.1
T = TypeVar("T")
_thread = threading.local()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def current_aside() -> "Aside[Any] | None":
    aside: Aside[Any] | None = getattr(_thread, "aside", None)
    return aside


class Aside(Generic[T]):
    """What it logs is held until `result`, so that the output of two runs is never mixed."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.log, self.progress = Transcript(), Transcript()
        self.is_cancelled = False

        def run() -> T:
            _thread.aside = self
            return work()

        self._worker = ThreadPoolExecutor(1)
        self._future = self._worker.submit(run)

    @property
    def is_done(self) -> bool:
        return self._future.done()

    def result(self, log: Transcript, progress: Callable[[str], None], check: Callable[[], None]) -> T:
        """`check` is called while it waits, and may raise."""
        try:
            while not wait([self._future], POLL_SECONDS).done:
                check()
        finally:
            self.cancel()
        for held, add in ((self.log, log.add), (self.progress, progress)):
            for line in str(held).splitlines():
                add(line)
        return self._future.result()

    def cancel(self) -> None:
        """Returns once its processes have ended."""
        self.is_cancelled = True
        self._worker.shutdown()
