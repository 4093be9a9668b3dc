"""The styles and the scripts, each joined in this order and served as one file."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from localdost.base.paths import asset

FILES = {
    "css": (
        *("tokens", "base", "shell", "components", "forms", "lists"),
        *("run", "checklist", "tests", "drafts", "pages", "code", "notes", "walkthrough", "account"),
    ),
    "js": (
        *("folds", "swaps", "failures", "edit-forms"),
        *("section-bar", "pages", "code", "notes", "walkthrough", "copy", "installable", "push", "print"),
    ),
}


class Bundle(NamedTuple):
    content: bytes
    version: str


@cache
def bundle(kind: str) -> Bundle:
    content = b"\n".join(Path(asset("static"), f"{kind}/{name}.{kind}").read_bytes() for name in FILES[kind])
    return Bundle(content, hashlib.sha256(content).hexdigest()[:12])
