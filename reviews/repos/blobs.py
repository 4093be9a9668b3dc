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

Answer = tuple[str, bytes | None]  # a blob's id, and its content unless it is missing


class _TooLargeError(Exception):
    """Git is about to send a blob that nobody will read. Another git is quicker than waiting for its end."""


class BlobReader:
    """Safe to share between threads."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._lock = threading.Lock()
        self._keeps_git = False
        self._kept: subprocess.Popen[bytes] | None = None  # None also while it is in use

    @contextmanager
    def keeping_git(self) -> Iterator[None]:
        """A review makes dozens of small reads, and starting git costs more than any of them."""
        self._keeps_git = True
        try:
            yield
        finally:
            self._keeps_git = False
            _end(self._swap(None))

    def read(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """In the order of `ids`."""
        wanted = list(ids)
        return self._read(wanted, from_kept=self._keeps_git and len(wanted) <= FEW_BLOBS)

    def digest(self, ids: list[str], function: Callable[[bytes], bytes]) -> dict[str, bytes]:
        # A server keeps no git. It has other work for its cores, too.
        if not (self._keeps_git and len(ids) >= BLOBS_WORTH_SHARING and has_second_core()):
            return {blob: function(data) for blob, data in self.read(ids)}

        def half(start: int) -> dict[str, bytes]:
            return {blob: function(data) for blob, data in self._read(ids[start::2], from_kept=False)}

        with on_second_core(lambda: half(1)) as other_half:
            return half(0) | other_half()

    def _read(self, ids: list[str], from_kept: bool) -> Iterator[tuple[str, bytes]]:
        """Git unpacks on one core while the caller works on another."""
        done = 0
        while done < len(ids):
            try:
                for blob, data in self._from_kept(ids[done:]) if from_kept else self._from_new(ids[done:]):
                    done += 1
                    if data is not None:
                        yield blob, data
            except _TooLargeError:
                done += 1
            else:
                if not from_kept:
                    return
            from_kept = False

    def _from_new(self, ids: list[str]) -> Iterator[Answer]:
        with self._git.stream("cat-file", "--batch", "--buffer", stdin=_request(ids)) as output:
            while answer := _next_answer(output):
                yield answer

    def _from_kept(self, ids: list[str]) -> Iterator[Answer]:
        """Ends early if that git has failed. A new one then says what is wrong."""
        git = self._swap(None) or self._git.start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        spare: subprocess.Popen[bytes] | None = git
        assert git.stdin
        assert git.stdout
        try:
            git.stdin.write(_request(ids))  # few enough to fit in the pipe
            git.stdin.flush()
            for _ in ids:
                if not (answer := _next_answer(git.stdout)):
                    return
                yield answer
            spare = self._swap(git)
        except BrokenPipeError:
            return
        finally:
            _end(spare)

    def _swap(self, git: "subprocess.Popen[bytes] | None") -> "subprocess.Popen[bytes] | None":
        """Returns the one that is not kept now."""
        with self._lock:
            if self._keeps_git or not git:
                git, self._kept = self._kept, git
            return git


def _end(git: "subprocess.Popen[bytes] | None") -> None:
    if git:
        with suppress(BrokenPipeError), git:
            git.kill()


def _request(ids: list[str]) -> bytes:
    return "\n".join([*ids, ""]).encode()


def _next_answer(output: IO[bytes]) -> Answer | None:
    """None when the output ends."""
    header = output.readline().split()
    if len(header) < 3:
        return (header[0].decode(), None) if header else None
    if int(header[2]) > MAX_BLOB_BYTES:
        raise _TooLargeError
    data = output.read(int(header[2]))
    return (header[0].decode(), data if header[1] == b"blob" else None) if output.read(1) else None
