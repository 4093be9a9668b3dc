"""Lets root's own node_modules be overlaid rather than copied for each checkout.

Started as root, the sandbox's user can write over only what is its own. So one copy is kept that is.
"""

import os
import subprocess

from reviews.repos.scratch import removed_if_killed
from reviews.runner.dependencies.cache import Entry, cache_key
from reviews.runner.files import copy_into, give_to_nobody
from reviews.runner.sandbox.plan import inside_user
from reviews.runner.workspace import Workspace

TOOL_CACHES = {".cache", ".tmp", ".vite", ".vite-temp", ".vitest"}  # each run of the user's own writes these


def lendable(workspace: Workspace, source: str) -> str:
    """A folder with the same content as `source`, for `Workspace.borrow`."""
    context = workspace.context
    if os.getuid() or context.sandbox.name != "bubblewrap" or os.stat(source).st_uid == inside_user()[0]:
        return source
    return context.change.head.once(f"copy of {source}", lambda: _copy_of(source))


def _copy_of(source: str) -> str:
    names = sorted(set(os.listdir(source)) - TOOL_CACHES)
    key = cache_key("copy", source, os.stat(source).st_ino, names)
    for entry in Entry.find(key):
        if not _has_changed(source, since=entry.tools):
            os.utime(entry.folder)
            return f"{entry.tree}/copy"
        entry.withdraw()
    entry = Entry.create(key)
    with removed_if_killed(str(entry.folder)):
        copy_into(source, entry.tree, "copy")
        give_to_nobody(f"{entry.tree}/copy")
        entry.publish(source, [])
    return f"{entry.tree}/copy"


def _has_changed(folder: str, since: str) -> bool:
    """`since` is a path that was made just before the copy. Any edit, move or removal sets a change time."""
    caches = [word for name in TOOL_CACHES for word in ("-path", f"./{name}", "-prune", "-o")]
    command = ["find", ".", "-mindepth", "1", *caches, "-cnewer", since, "-print", "-quit"]
    found = subprocess.run(command, cwd=folder, capture_output=True)
    return bool(found.returncode or found.stdout)
