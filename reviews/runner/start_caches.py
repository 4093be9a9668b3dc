"""Folders in which test tools keep what each start would rebuild. Each belongs to one scope."""

import os
import time
from contextlib import suppress

from localdost.base.paths import home
from reviews.engine.limits import MAX_START_CACHE_BYTES, MAX_START_CACHES
from reviews.repos.scratch import remove_tree
from reviews.runner.context import Side
from reviews.runner.dependencies.cache import cache_key
from reviews.runner.sandbox.disk import bytes_used
from reviews.runner.sandbox.plan import inside_user
from reviews.runner.workspace import Workspace

FOLDER = "start-caches"  # under LOCALDOST_HOME
IN_USE_SECONDS = 6 * 3600


def attach_caches(workspace: Workspace, writer: Side) -> None:
    """The head may read what the base's tests wrote. Nothing reads what another change's wrote."""
    change = workspace.context.change
    side = "base" if change.base.commit == change.head.commit else writer
    own, of_base = _folder(workspace, side), _folder(workspace, "base")
    with suppress(OSError):  # then each start rebuilds it
        if not os.path.isdir(own):
            os.makedirs(os.path.dirname(own), 0o700, exist_ok=True)
            _prune(os.path.dirname(own))
            os.makedirs(own, 0o700, exist_ok=True)
        if workspace.context.sandbox.isolates and os.getuid() == 0:
            os.chown(own, *inside_user())
        os.chmod(own, 0o700)
        os.utime(own)
        workspace.caches = [own, *([of_base] if own != of_base and os.path.isdir(of_base) else [])]
        workspace.cleanup.callback(_drop_if_large, own)


def _folder(workspace: Workspace, side: Side) -> str:
    """Tests may write their variables there, so only runs with the same ones share a folder."""
    context, options = workspace.context, workspace.context.options
    settings = context.sandbox.name, sorted(options.variables.items())
    return os.path.join(
        os.path.realpath(home(FOLDER)), cache_key(context.git.folder, context.scope_of(side), settings)
    )


def _prune(root: str) -> None:
    with suppress(FileNotFoundError):  # another run is pruning too
        used_at = {entry.path: entry.stat().st_mtime for entry in os.scandir(root)}
        for folder in sorted(used_at, key=used_at.__getitem__)[:-MAX_START_CACHES]:
            if time.time() - used_at[folder] > IN_USE_SECONDS:
                remove_tree(folder)


def _drop_if_large(folder: str) -> None:
    with suppress(OSError):  # a folder made unreadable could hide any amount
        if bytes_used([folder]) <= MAX_START_CACHE_BYTES:
            return
    remove_tree(folder)
