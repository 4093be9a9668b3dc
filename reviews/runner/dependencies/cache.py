"""Installed dependencies, kept between runs. An entry belongs to one scope and never changes once ready."""

import hashlib
import json
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from localdost.base.paths import home
from reviews.repos.scratch import remove_tree
from reviews.runner.dependencies.recipe import Workaround
from reviews.runner.files import copy_into
from reviews.runner.workspace import Workspace

MAX_ENTRIES = 24
MAX_IDLE_DAYS = 14
DAY_SECONDS = 86_400


def cache_key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


class Entry:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tools = str(folder / "tools")  # the only part that an install step can write
        self.tree = str(folder / "tree")  # what the install added to the checkout
        self._marker = folder / "ready.json"

    @classmethod
    def create(cls, key: str) -> "Entry":
        """Each install gets a new folder, so two at once need no lock."""
        _prune()
        entry = cls(Path(tempfile.mkdtemp(prefix=f"{key}-", dir=_root())))
        os.mkdir(entry.tools)
        return entry

    @classmethod
    def find(cls, key: str) -> Iterator["Entry"]:
        """One that left a package out lasts a day, as the machine may since have got what it lacked."""
        for marker in sorted(_root().glob(f"{key}-*/ready.json")):
            entry = cls(marker.parent)
            is_whole = not any(each.left_out for each in entry.workarounds)
            if is_whole or time.time() - marker.stat().st_mtime < DAY_SECONDS:
                yield entry

    @property
    def commit(self) -> str:
        return str(self._record().get("commit", ""))

    @property
    def workarounds(self) -> list[Workaround]:
        return [Workaround(*each) for each in self._record().get("workarounds", [])]

    def _record(self) -> Any:
        return json.loads(self._marker.read_text())

    def publish(
        self, checkout: str, paths: list[str], commit: str = "", workarounds: Sequence[Workaround] = ()
    ) -> None:
        """Takes these paths out of the checkout."""
        for path in paths:
            source, target = os.path.join(checkout, path), os.path.join(self.tree, path)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            try:
                os.rename(source, target)
            except OSError:  # another file system
                copy_into(source, self.tree, path)
        draft = self._marker.with_suffix(".tmp")
        record = {"origin": checkout, "paths": paths, "commit": commit, "workarounds": workarounds}
        draft.write_text(json.dumps(record))
        draft.rename(self._marker)

    def withdraw(self) -> None:
        """No new run finds it, and it is removed once idle."""
        self._marker.unlink(missing_ok=True)

    @property
    def is_ready(self) -> bool:
        return self._marker.exists()

    def restore(self, workspace: Workspace) -> str:
        """Returns the checkout that it was installed in."""
        os.utime(self.folder)
        record = self._record()
        for path in record["paths"]:
            if path not in workspace.snapshot.files:
                workspace.borrow(os.path.join(self.tree, path), path)
        return str(record["origin"])


def _root() -> Path:
    folder = Path(os.path.realpath(home("dependencies")))
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _prune() -> None:
    idle_days = {}
    for folder in _root().iterdir():
        with suppress(FileNotFoundError):  # another run is pruning too
            idle_days[folder] = (time.time() - folder.stat().st_mtime) / DAY_SECONDS
    for rank, folder in enumerate(sorted(idle_days, key=idle_days.__getitem__)):
        marker = folder / "ready.json"
        is_wanted = marker.exists() and rank < MAX_ENTRIES and idle_days[folder] < MAX_IDLE_DAYS
        if not is_wanted and idle_days[folder] > 0.25:  # a run may still be using a recent one
            marker.unlink(missing_ok=True)
            remove_tree(str(folder))
