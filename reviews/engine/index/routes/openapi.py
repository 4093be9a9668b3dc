"""The paths of an OpenAPI description."""

import re
from collections.abc import Iterator

from reviews.engine.languages.routing.project import Project, is_application_code
from reviews.engine.languages.routing.route import Route

DESCRIPTION = r"(?:^|[/.])(?:openapi|swagger)(?:[-_.][\w.]+)?\.(?:ya?ml|json)$"


def find(project: Project) -> Iterator[Route]:
    named = [path for path in project.files if "openapi" in path or "swagger" in path]
    paths = [path for path in named if re.search(DESCRIPTION, path) and is_application_code(path)]
    for file, keys in project.facts("openapi", paths, read).items():
        yield from (Route(path, "", file, line, (file,)) for path, line in keys)


def read(text: str) -> list[tuple[str, int]]:
    """Scanned, not loaded: descriptions run to megabytes, and only one level of keys is needed."""
    lines = text.split("\n")
    start = next(
        (
            n
            for n, line in enumerate(lines)
            if re.match(r"""(?:\s+"|["']?)paths["']?\s*+:\s*+\{?\s*+(?:#.*)?$""", line)
        ),
        None,
    )
    if start is None:
        return _read_compact(text)
    keys, outer, inner = [], _indent(lines[start]), None
    for number, line in enumerate(lines[start + 1 :], start + 2):
        if line.lstrip()[:1] in ("", "#"):
            continue
        if _indent(line) <= outer:
            break
        inner = inner or _indent(line)
        if _indent(line) == inner and (key := re.match(r"""\s*["']?(/[^"'\s]*)["']?\s*:(?:\s|\{|$)""", line)):
            keys.append((key[1], number))
    return keys


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _read_compact(text: str) -> list[tuple[str, int]]:
    """JSON that is not laid out one key a line."""
    start = re.search(r'"paths"\s*:', text)
    if not start:
        return []
    line = text.count("\n", 0, start.start()) + 1
    return [(key, line) for key in re.findall(r'"(/[^"]*)"\s*:\s*\{', text[start.end() :])]
