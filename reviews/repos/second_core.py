"""Hands work to a forked copy of this process, which costs far less to start than a pool."""

import marshal
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Work = Callable[[], dict[str, bytes]]


def has_second_core() -> bool:
    """Only on Linux is a fork safe with the system's libraries."""
    is_main = threading.current_thread() is threading.main_thread()
    return sys.platform == "linux" and is_main and len(os.sched_getaffinity(0)) > 1


@contextmanager
def on_second_core(work: Work) -> Iterator[Work]:
    """Starts the work, and gives a function that waits for its result. The work must take no shared lock.

    If the copy cannot start or finish, that function does the work here, where its error can be seen.
    """
    receiving, sending = os.pipe()
    with open(receiving, "rb") as results, open(sending, "wb") as outlet:
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about threads
                child = os.fork()
        except OSError:
            child = None
        if child == 0:
            try:
                results.close()
                outlet.write(marshal.dumps(work()))
                outlet.flush()
            finally:
                os._exit(0)
        outlet.close()

        def result() -> dict[str, bytes]:
            try:
                done: dict[str, bytes] = marshal.loads(results.read())
            except (EOFError, ValueError):
                return work()
            return done

        try:
            yield result
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
