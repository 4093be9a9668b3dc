"""Replies that were paid for, one file each. They outlive the facts cache, which an upgrade empties."""

import os
import tempfile
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from localdost.base.paths import home

KEEP_DAYS = 90


class AnswerFiles:
    """A FactStore whose keys are safe as file names."""

    def get(self, kind: str, keys: Collection[str]) -> dict[str, bytes]:
        found = {}
        for key in keys:
            with suppress(OSError):
                found[key] = Path(home(kind, key)).read_bytes()
        return found

    def put(self, kind: str, values: Mapping[str, bytes]) -> None:
        folder = Path(home(kind))
        # A full disk must not cost the review the answer that it has just paid for.
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            for key, value in values.items():
                with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                    file.write(value)
                os.replace(file.name, folder / key)
            for old in folder.iterdir():
                if time.time() - old.stat().st_mtime > KEEP_DAYS * 86_400:
                    old.unlink()
