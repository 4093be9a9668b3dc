"""Notes that the running test sees the app and, in a capturing run, writes down what it sees."""

from __future__ import annotations

import contextlib
import json
import os
from typing import Any, Iterator

from localdost_traces import Record, append, real, recorder  # type: ignore[import-not-found]

FOLDER = os.environ.get("LOCALDOST_CAPTURES", "")
IS_CAPTURING = bool(FOLDER) and os.path.exists(f"{FOLDER}/settings.json")
SETTINGS: dict[str, Any] = {}
if IS_CAPTURING:
    from hashlib import sha256

    with open(f"{FOLDER}/settings.json", "rb") as _file:
        SETTINGS = json.load(_file)
_seeing: set[Any] = set()
_gaps: set[Any] = set()


def sees_app() -> None:
    """The running test made a request, sent mail or drove a browser."""
    owner = recorder.owner
    if owner not in _seeing:
        _seeing.add(owner)
        recorder.write(owner, Record(), sees_app=True)


def write(kind: str, **fields: Any) -> None:
    """A capture of the running test, unless `test` and `names` are given."""
    test, names = recorder.set_up_owner or recorder.owner
    fields = {"kind": kind, "test": test, "names": names, **fields}
    kept = {name: value for name, value in fields.items() if value or (name, value) == ("queries", 0)}
    line = real.dumps(kept)
    if "\\ud" in line:  # half of a surrogate pair is not valid JSON
        line = real.dumps(_encodable(kept))
    append(f"{FOLDER}/{recorder.name}.jsonl", line.encode() + b"\n")


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _encodable(each) for name, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [*map(_encodable, value)]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def keep_body(data: bytes) -> str:
    """Its name. One that is too large gets a name, and no file."""
    if not data:
        return ""
    name = sha256(data).hexdigest()[:32]
    if len(data) <= SETTINGS["max_body"]:
        append(f"{FOLDER}/bodies/{name}", data, is_new=True)
    return name


def what_ran(record: Record) -> dict[str, Any]:
    """A capture's `lines` and `reads`."""
    lines = {path: f"{bits:x}" for path, bits in sorted(record.lines.items())}
    return {"lines": lines, "reads": sorted(record.reads & recorder.templates)}


def gap(reason: str) -> None:
    if (recorder.owner, reason) not in _gaps:
        _gaps.add((recorder.owner, reason))
        write("gap", error=reason)


@contextlib.contextmanager
def guarded(task: str) -> Iterator[None]:
    """A fault of ours is never the project's."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        gap(f"{task} failed: {type(error).__name__}.")
