"""Reads and writes in folders that the change's code controls, without following its links."""

import os
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reviews.repos.scratch import remove_tree
from reviews.runner.errors import Stopped
from reviews.runner.inside.as_nobody import NOBODY
from reviews.runner.sandbox.disk import require_room

FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


@contextmanager
def _parent(root: str, path: str, create: bool = False) -> Iterator[tuple[int, str]]:
    """Opens one folder at a time, so that a link swapped in meanwhile is refused too."""
    *folders, name = os.path.relpath(os.path.join(root, path), root).split("/")
    if ".." in (*folders, name) or "\0" in path:
        raise PermissionError(f"{path} is outside the checkout")
    current = os.open(root, FOLDER)
    try:
        for folder in folders:
            if create:
                with suppress(FileExistsError):
                    os.mkdir(folder, dir_fd=current)
                    _inherit_owner(folder, current)
            current, above = os.open(folder, FOLDER, dir_fd=current), current
            os.close(above)
        yield current, name
    finally:
        os.close(current)


def _inherit_owner(name: str, folder: int) -> None:
    if os.getuid() == 0:
        owner = os.fstat(folder)
        os.chown(name, owner.st_uid, owner.st_gid, dir_fd=folder, follow_symlinks=False)


def read_within(root: str, path: str, limit: int, start: int = 0) -> bytes | None:
    """None unless `path` is a plain file under `root`, of at most `limit` bytes."""
    try:
        with _parent(root, path) as (folder, name):
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    except (OSError, UnicodeError):
        return None
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_size > limit:
        os.close(descriptor)
        return None
    with open(descriptor, "rb") as file:
        file.seek(start)
        return file.read(max(status.st_size - start, 0))


def write_within(root: str, path: str, content: bytes | None) -> None:
    """None removes the file. Raises OSError for a path that leaves `root` or passes through a link."""
    with _parent(root, path, create=True) as (folder, name):
        mode = 0o644
        with suppress(FileNotFoundError):
            mode |= os.lstat(name, dir_fd=folder).st_mode & 0o111
            os.unlink(name, dir_fd=folder)
        if content is not None:
            with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode, dir_fd=folder), "wb") as file:
                file.write(content)
            _inherit_owner(name, folder)


def is_linkless(root: str, path: str) -> bool:
    path = os.path.normpath(os.path.join(os.path.realpath(root), path))
    return os.path.realpath(path) == path


def copy_into(source: str, root: str, path: str) -> None:
    """Links inside are copied as links, so a workspace's link leads into the new checkout."""
    target = os.path.join(root, path)
    if not is_linkless(root, os.path.dirname(path)):
        raise Stopped("could_not_install", "A folder that holds dependencies is a link in this commit.")
    if os.path.islink(target) or os.path.isfile(target):
        os.unlink(target)
    remove_tree(target)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    clone = "-c" if sys.platform == "darwin" else "--reflink=auto"
    copied = subprocess.run(["cp", "-pPR", clone, source, target], capture_output=True)
    if copied.returncode:
        require_room(root, copied.stderr.decode(errors="replace"))
        raise Stopped("could_not_install", "The dependencies could not be copied into the checkout.")


def give_to_nobody(folder: str) -> None:
    """Root runs the change's code as an unprivileged user, who must own what it is to write."""
    if os.getuid() == 0:
        os.lchown(folder, NOBODY, NOBODY)
        for _, folders, files, descriptor in os.fwalk(folder):
            for name in (*folders, *files):
                os.chown(name, NOBODY, NOBODY, dir_fd=descriptor, follow_symlinks=False)
