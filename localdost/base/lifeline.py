"""Ties other processes to this one, so that not even SIGKILL leaves them running."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


class Lifeline:
    """A shell waits on a pipe from us, and kills a process group once the pipe is cut or closes."""

    def __init__(self, group: int) -> None:
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(group)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        )

    def cut(self) -> None:
        self._shell.communicate(b"\n")  # closing is not enough: a fork of ours may hold the pipe too


@contextmanager
def ending_with_us(group: int) -> Iterator[None]:
    """Kills the process group when the block ends, or when this process dies."""
    lifeline = Lifeline(group)
    try:
        yield
    finally:
        lifeline.cut()
