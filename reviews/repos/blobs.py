"""The contents of blobs, one at a time."""

import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from reviews.engine.limits import MAX_BLOB_BYTES
from reviews.repos.git import Git
from reviews.repos.second_core import has_second_core, on_second_core

FEW_BLOBS = 64
BLOBS_WORTH_SHARING = 100  # between two cores


class _TooLargeError(Exception):
    """Git is about to send a blob that nobody will read. Another git is quicker than waiting for its end."""


class BlobReader:
    """Safe to share between threads."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._lock = threading.Lock()
        self._keeps_git = False
        self._kept: subprocess.Popen[bytes] | None = None

    @contextmanager
    def keeping_git(self) -> Iterator[None]:
        """A review makes dozens of small reads, and starting git costs more than any of them."""
        self._keeps_git = True
        try:
            yield
        finally:
            with self._lock:
                self._release()

    def read(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """In the order of `ids`."""
        wanted = list(ids)[::-1]
        while 0 < len(wanted) <= FEW_BLOBS and (answer := self._ask(wanted[-1])):
            wanted.pop()
            if answer[1] is not None:
                yield answer[0], answer[1]
        yield from self._stream(wanted[::-1])

    def digest(self, ids: list[str], function: Callable[[bytes], bytes]) -> dict[str, bytes]:
        # A server keeps no git. It has other work for its cores, too.
        if not (self._keeps_git and len(ids) >= BLOBS_WORTH_SHARING and has_second_core()):
            return {blob: function(data) for blob, data in self.read(ids)}

        def half(start: int) -> dict[str, bytes]:
            return {blob: function(data) for blob, data in self._stream(ids[start::2])}

        with on_second_core(lambda: half(1)) as other_half:
            return half(0) | other_half()

    def _stream(self, ids: list[str]) -> Iterator[tuple[str, bytes]]:
        """Git unpacks on one core while the caller works on another."""
        done = 0
        while done < len(ids):
            wanted = "\n".join([*ids[done:], ""]).encode()
            try:
                with self._git.stream("cat-file", "--batch", "--buffer", stdin=wanted) as output:
                    while answer := _next_answer(output):
                        done += 1
                        if answer[1] is not None:
                            yield answer[0], answer[1]
                return
            except _TooLargeError:
                done += 1

    def _ask(self, blob: str) -> tuple[str, bytes | None] | None:
        """None if no git is kept, or it has failed. A fresh one then says what is wrong."""
        with self._lock:
            if not self._keeps_git:
                return None
            self._kept = self._kept or self._git.start("cat-file", "--batch", stderr=subprocess.DEVNULL)
            assert self._kept.stdin
            assert self._kept.stdout
            answer = None
            try:
                with suppress(BrokenPipeError):
                    self._kept.stdin.write(f"{blob}\n".encode())
                    self._kept.stdin.flush()
                    answer = _next_answer(self._kept.stdout)
            except _TooLargeError:
                self._release()
                self._keeps_git, answer = True, (blob, None)
            finally:
                if not answer:
                    self._release()
            return answer

    def _release(self) -> None:
        kept, self._kept, self._keeps_git = self._kept, None, False
        if kept:
            with suppress(BrokenPipeError), kept:
                kept.kill()


def _next_answer(output: IO[bytes]) -> tuple[str, bytes | None] | None:
    """A blob's id and content, which is None if it is missing. None when the output ends."""
    header = output.readline().split()
    if len(header) < 3:
        return (header[0].decode(), None) if header else None
    if int(header[2]) > MAX_BLOB_BYTES:
        raise _TooLargeError
    data = output.read(int(header[2]))
    return (header[0].decode(), data if header[1] == b"blob" else None) if output.read(1) else None
