"""The files of static/css and static/js, each folder joined in name order and served as one."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from localdost.base.paths import asset


class Bundle(NamedTuple):
    content: bytes
    version: str


@cache
def bundle(kind: str) -> Bundle:
    files = sorted(Path(asset("static")).glob(f"{kind}/*.{kind}"))
    content = b"\n".join(file.read_bytes() for file in files)
    return Bundle(content, hashlib.sha256(content).hexdigest()[:12])
