"""Notices a full disk, and a sandbox that fills it. A quota would need privileges, so it is watched."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from reviews.engine.limits import MB
from reviews.runner.errors import DiskFull, Stopped

BLOCK_BYTES = 512
MIN_FREE_BYTES = 4 * MB
# A tool that ran out of space often removes what it wrote. With more than this free, the words are only a
# test's own, as when it mocks the error.
LOW_BYTES = 1024 * MB
NO_SPACE = re.compile(r"(?i)No space left on device|ENOSPC|disk is full|Disk quota exceeded")


def require_room(folder: str, printed: str = "") -> None:
    """`printed` is the output of a command that failed."""
    disk = os.statvfs(folder)
    least = LOW_BYTES if NO_SPACE.search(printed) else MIN_FREE_BYTES
    if disk.f_bavail * disk.f_frsize < least or (disk.f_files and not disk.f_favail):
        raise DiskFull(_mount_of(folder))


@contextmanager
def naming_a_full_disk(folder: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # copytree gathers its errors as text.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT) and not NO_SPACE.search(str(error)):
            raise
        is_named = isinstance(error.filename, str) and os.path.isabs(error.filename)
        raise DiskFull(_mount_of(error.filename if is_named else folder or tempfile.gettempdir())) from None


def _mount_of(path: str) -> str:
    """The sentence may be published, so it names no folder of ours."""
    path = os.path.realpath(path)
    while not os.path.ismount(path):
        path = os.path.dirname(path)
    return path


class DiskWatch:
    def __init__(self, folders: Sequence[str], limit: int) -> None:
        self.folders = folders
        self._free_without_us = self._free()
        # The server's database is usually on the same disk.
        self.limit = min(limit, self._free_without_us * 3 // 4)
        self._is_tight = self.limit < limit

    def require_room(self, printed: str = "") -> None:
        for folder in filter(os.path.isdir, self.folders):
            require_room(folder, printed)

    def check(self) -> None:
        self.require_room()
        if self._is_exceeded():
            detail = f"It used over {self.limit // MB:,} MB of disk and was stopped."
            raise Stopped("could_not_run", detail + " The disk is nearly full." * self._is_tight)

    def _is_exceeded(self) -> bool:
        """Free space is quick to read but others use it too, so it only says when to count our files."""
        free = self._free()
        self._free_without_us = max(self._free_without_us, free)
        if self._free_without_us - free <= self.limit:
            return False
        try:
            used = bytes_used(self.folders)
        except OSError:  # a folder made unreadable could hide any amount
            return True
        self._free_without_us = free + used
        return used > self.limit

    def _free(self) -> int:
        return shutil.disk_usage(self.folders[0]).free


def bytes_used(folders: Sequence[str]) -> int:
    blocks, pending = {}, list(folders)
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                blocks[entry.inode()] = entry.stat(follow_symlinks=False).st_blocks
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return sum(blocks.values()) * BLOCK_BYTES
