"""The paths of an OpenAPI description."""

import re
from collections.abc import Iterator

from reviews.engine.languages.routing.paths import is_application_code
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.limits import MAX_TREE_DEPTH

DESCRIPTION = r"(?:^|[/.])(?:openapi|swagger)(?:[-_.][\w.]+)?\.(?:ya?ml|json)$"


def find(project: Project) -> Iterator[Route]:
    named = [path for path in project.snapshot.files if "openapi" in path or "swagger" in path]
    paths = [path for path in named if re.search(DESCRIPTION, path) and is_application_code(path)]
    found = project.facts("openapi", paths, read)
    for file, (keys, is_whole) in found.items():
        if not is_whole:
            project.note_cut(f"Routes were read from only a part of {file}: it is not valid YAML or JSON.")
        yield from (Route(path, "", file, line, (file,)) for path, line in keys)


def read(text: str) -> tuple[list[tuple[str, int]], bool]:
    """The keys of `paths` with their lines, and False after a syntax error. Descriptions run to megabytes."""
    import yaml

    keys: list[tuple[str, int]] = []
    depth, section = 0, ""
    # JSON allows control characters, and an emoji escaped as two surrogates; YAML refuses both.
    text = yaml.reader.Reader.NON_PRINTABLE.sub(" ", text).replace("\\ud", "\\u0").replace("\\uD", "\\u0")
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_TREE_DEPTH or (depth == 1 and keys):
                break
            value = event.value if isinstance(event, yaml.ScalarEvent) else ""
            if depth == 1:
                section = value
            elif depth == 2 and section == "paths" and value.startswith("/") and event.start_mark:
                keys.append((value, event.start_mark.line + 1))
    except yaml.YAMLError:
        return keys, False
    return keys, depth <= 1
