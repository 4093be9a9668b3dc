"""Reads a commit's package files. One that is broken reads as empty: its installer says what is wrong."""

import json
import posixpath
import tomllib
from collections.abc import Iterator
from typing import Any

from reviews.engine.change import Snapshot


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def folders_up(folder: str) -> Iterator[str]:
    """The folder, then each above it, ending with "" for the root."""
    yield folder
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(folder + "/")


def read_manifest(snapshot: Snapshot, path: str) -> dict[str, Any]:
    return parse_manifest(snapshot.text(path) or "", is_toml=not path.endswith(".json"))


def parse_manifest(text: str | bytes | None, is_toml: bool = False) -> dict[str, Any]:
    try:
        return table(tomllib.loads(str(text)) if is_toml else json.loads(text or ""))
    except (ValueError, RecursionError):
        return {}


def table(data: Any, *keys: str) -> dict[str, Any]:
    """The mapping at these keys, or an empty one."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def node_dependencies(manifest: dict[str, Any]) -> dict[str, Any]:
    return table(manifest, "dependencies") | table(manifest, "devDependencies")
