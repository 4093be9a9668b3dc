"""What a model with tools may read: a redacted copy of the head's text files, and nothing else."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from weakref import WeakKeyDictionary

from reviews.engine.change import Snapshot, decode
from reviews.engine.limits import MAX_READABLE_BYTES
from reviews.engine.passes.model import ModelError
from reviews.engine.redact import redact

LEFT_OUT = re.compile(
    # Steps out of the copy, and whatever could configure a client.
    r"(?:^|/)(?:\.\.?|\.git|\.claude|\.codex|\.mcp\.json|claude(?:\.local)?\.md|agents\.md|)(?:/|$)"
    # Files that are all secret, which redaction would only thin out.
    r"|(?:^|/)(?:\.env(?:\.(?!example|sample|template)[^/]*)?|\.netrc|\.npmrc|\.pypirc|id_[a-z0-9]+)$"
    r"|\.(?:pem|key|p12|pfx|tfstate)$",
    re.IGNORECASE,
)


# Redacting a large repository takes seconds, and both passes need the same copy.
_copies: WeakKeyDictionary[Snapshot, dict[str, str]] = WeakKeyDictionary()


def readable_files(snapshot: Snapshot) -> dict[str, str]:
    if snapshot not in _copies:
        _copies[snapshot] = _redacted_files(snapshot)
    return _copies[snapshot]


def _redacted_files(snapshot: Snapshot) -> dict[str, str]:
    blobs = {path: blob for path, blob in snapshot.files.items() if not LEFT_OUT.search(path)}
    texts = {
        blob: redact(decode(data))
        for blob, data in snapshot.repository.blobs(set(blobs.values()))
        if len(data) <= MAX_READABLE_BYTES and b"\0" not in data
    }
    return {path: texts[blob] for path, blob in blobs.items() if blob in texts}


def write_copy(files: Mapping[str, str], folder: Path) -> None:
    try:
        for path, text in files.items():
            file = folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
    except OSError as error:
        raise ModelError(f"The copy for the model to read could not be written ({error.strerror}).") from None


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        content = file.read_bytes() if file.is_file() and not file.is_symlink() else b""
        digest.update(os.fsencode(file) + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()
