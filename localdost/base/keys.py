"""Secrets that are generated on first use and kept in LOCALDOST_HOME/keys."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from localdost.base.errors import SetupError
from localdost.base.paths import home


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
    if not (secret := path.read_text().strip()):
        raise SetupError(f"{path} is empty. Copy it again from a backup or from another machine.")
    return secret


def encryption_key() -> str:
    from cryptography.fernet import Fernet

    return key("encryption", lambda: Fernet.generate_key().decode())


def push_key() -> str:
    """In PEM. It signs Web Push messages."""

    def generate() -> str:
        from py_vapid import Vapid

        fresh = Vapid()
        fresh.generate_keys()
        return str(fresh.private_pem().decode())

    return key("vapid", generate)


def shared_keys() -> list[str]:
    """Makes them all now, or each machine would make its own of one that was first used after the copy."""
    return [key("django"), encryption_key(), push_key()]


def forget_key(name: str) -> None:
    Path(home("keys", name)).unlink(missing_ok=True)
