"""Writes a change as a fixture in which one risk must not be raised."""

import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import yaml

from reviews.engine.change import Change, Snapshot
from reviews.engine.errors import InputError
from reviews.engine.schema import Risk


def write_fixture(folder: Path, change: Change, risk: Risk, reason: str) -> None:
    """The whole base tree goes in, since a review reads far beyond the diff."""
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}. Choose a new folder.") from None
    try:
        _fill(folder, change, risk, reason)
    except OSError as error:
        shutil.rmtree(folder)
        raise InputError(f"{error.filename} cannot be written: {error.strerror}.") from None


def _fill(folder: Path, change: Change, risk: Risk, reason: str) -> None:
    base, head = change.base, change.head
    in_base = _write_files(folder / "base", base, base.files)
    _write_files(
        folder / "changes", head, (path for path, blob in head.files.items() if base.files.get(path) != blob)
    )
    innocent = [
        {"file": ref.file, "lines": [ref.line, ref.line_end or ref.line], "why": reason}
        for ref in risk.evidence[:1]
    ]
    manifest = {
        "title": change.title,
        "body": change.body,
        "removed": sorted(in_base - head.files.keys()),
        "expected": {"mustNotFlag": innocent},
    }
    (folder / "fixture.yml").write_text(
        yaml.safe_dump(manifest, sort_keys=False, allow_unicode=True), "utf-8"
    )


def _write_files(folder: Path, snapshot: Snapshot, paths: Iterable[str]) -> set[str]:
    """Regular files only. Those too large for a review to read are left out."""
    folder.mkdir()
    by_blob: dict[str, list[str]] = {}
    for path in filter(_stays_inside, paths):
        by_blob.setdefault(snapshot.files[path], []).append(path)
    written = set()
    for blob, content in snapshot.repository.blobs(by_blob):
        for path in by_blob[blob]:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
            written.add(path)
    return written


def _stays_inside(path: str) -> bool:
    """A commit can hold names that git itself would refuse to check out."""
    return not path.startswith("/") and not {"..", ".git"} & set(PurePosixPath(path.lower()).parts)
