"""Secrets that are generated on first use and kept in LOCALDOST_HOME/keys."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from localdost.paths import home


def key(name: str, generate: Callable[[], str] = lambda: secrets.token_urlsafe(48)) -> str:
    path = Path(home("keys", name))
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        # The file is born with mode 0600, and the link lets only one of two starting processes win.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(generate())
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def forget_key(name: str) -> None:
    Path(home("keys", name)).unlink(missing_ok=True)
