"""Notices a sandbox that fills the disk. A quota would need privileges, so it is watched instead."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress

BLOCK_BYTES = 512


class DiskWatch:
    def __init__(self, folders: Sequence[str], limit: int) -> None:
        self.folders = folders
        self._free_without_us = self._free()
        # The server's database is usually on the same disk.
        self.limit = min(limit, self._free_without_us * 3 // 4)

    def is_exceeded(self) -> bool:
        """Free space is quick to read but others use it too, so it only says when to count our files."""
        free = self._free()
        self._free_without_us = max(self._free_without_us, free)
        if self._free_without_us - free <= self.limit:
            return False
        try:
            used = self._used()
        except OSError:  # a folder made unreadable could hide any amount
            return True
        self._free_without_us = free + used
        return used > self.limit

    def _free(self) -> int:
        return shutil.disk_usage(self.folders[0]).free

    def _used(self) -> int:
        blocks, pending = {}, list(self.folders)
        while pending:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
                for entry in entries:
                    blocks[entry.inode()] = entry.stat(follow_symlinks=False).st_blocks
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        return sum(blocks.values()) * BLOCK_BYTES
