"""Reads YAML and `.env` files. One that is broken or too large reads as empty, and so does a wrong type."""

import posixpath
import re
from typing import Any

import yaml

from reviews.engine.change import Snapshot
from reviews.runner.manifests import table

MAX_FILE_LENGTH = 200_000
MAX_NESTING = 40
MAX_ITEMS = 300


class Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Every scalar stays text, or Python 3.10 would be 3.1."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        own, merged = super().construct_mapping(node, deep), {}
        for other in reversed(listed(own.pop("<<", None))):
            merged.update(table(other))
        return {**merged, **own}


def read_text(snapshot: Snapshot, path: str) -> str:
    content = snapshot.text(path) or ""
    return content.replace("\r\n", "\n") if len(content) <= MAX_FILE_LENGTH else ""


def read_yaml(snapshot: Snapshot, path: str) -> dict[str, Any]:
    def parse() -> dict[str, Any]:
        content, depth = read_text(snapshot, path), 0
        try:
            for event in yaml.parse(content, Loader):  # libyaml would overflow its stack
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if depth > MAX_NESTING:
                    return {}
            return table(yaml.load(content, Loader))
        except (yaml.YAMLError, ValueError, RecursionError):
            return {}

    return snapshot.once(f"yaml {path}", parse)


def read_dotenv(snapshot: Snapshot, path: str) -> dict[str, str]:
    line = r"""(?m)^(?:export )?([A-Za-z_]\w*) ?= ?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#]*))"""
    found: dict[str, str] = {}
    for name, *forms in re.findall(line, read_text(snapshot, path))[:MAX_ITEMS]:
        found[name] = interpolate("".join(forms), found)
    return found


def interpolate(value: str, known: dict[str, str]) -> str:
    """`$A`, `${A}` and `${A:-default}`, as Compose reads them."""

    def replace(match: re.Match[str]) -> str:
        return known.get(match[1] or match[2]) or (match[4] if match[3] == "-" else "")

    return re.sub(r"\$(?:(\w+)|\{(\w+):?([-?]?)([^{}]*)\})", replace, value[:1000])[:1000]


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def listed(value: object) -> list[Any]:
    return value[:MAX_ITEMS] if isinstance(value, list) else [value] if value else []


def strings(value: object) -> list[str]:
    return [each for each in listed(value) if isinstance(each, str)]


def variables(value: object) -> dict[str, str]:
    """From a mapping, or a list of `NAME=value`."""
    pairs = table(value) or dict(each.split("=", 1) for each in strings(value) if "=" in each)
    return {name: each for name, each in [*pairs.items()][:MAX_ITEMS] if isinstance(each, str)}


CHECKOUT = "${LOCALDOST_CHECKOUT}"


def resolve(folder: str, path: str) -> str:
    """A path from the repository's root. One outside it starts with `..` or `/`."""
    if path.startswith(CHECKOUT):
        folder, path = "", path.removeprefix(CHECKOUT).lstrip("/")
    path = posixpath.normpath(posixpath.join(folder, path))
    return "" if path == "." else path


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def is_outside(path: str) -> bool:
    return path.startswith(("/", "~")) or path.split("/")[0] == ".."


def exists(snapshot: Snapshot, path: str) -> bool:
    return not path or path in snapshot.files or bool(snapshot.under(f"{path}/"))
