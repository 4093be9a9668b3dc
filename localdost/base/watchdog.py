"""Kills other processes when this one dies, so that not even SIGKILL leaves them running."""

import subprocess
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

# Each line lists the groups anew. An empty line, or the end of the pipe, kills those of the last list.
SCRIPT = 'while read line && [ "$line" ]; do groups=${line#:}; done; kill -s KILL -- $groups'


class Watchdog:
    """A shell that reads a pipe from us, which the system closes when we die."""

    def __init__(self) -> None:
        self._shell = _start_shell()

    def watch(self, groups: Iterable[int]) -> None:
        """These process groups replace those that it watched before."""
        if self._shell.poll() is not None:
            self._shell = _start_shell()
        assert self._shell.stdin
        with suppress(BrokenPipeError):
            self._shell.stdin.write(b":%s\n" % b" ".join(b"-%d" % group for group in groups))

    def close_in_fork(self) -> None:
        """A fork that kept the pipe open would hide our death."""
        assert self._shell.stdin
        self._shell.stdin.close()

    def close(self) -> None:
        """Kills the groups now."""
        self._shell.communicate(b"\n")


def _start_shell() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["/bin/sh", "-c", SCRIPT],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    )


@contextmanager
def ending_with_us(group: int) -> Iterator[None]:
    """Kills the process group when the block ends, or when this process dies."""
    with closing(Watchdog()) as watchdog:
        watchdog.watch([group])
        yield
