"""NestJS: a controller is a class, and each of its decorated methods is a route."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reviews.engine.languages.javascript.routes.files import package_of
from reviews.engine.languages.nodes import (
    argument,
    called_name,
    calls_at,
    children,
    field,
    literals,
    properties,
    string_of,
)
from reviews.engine.languages.routing.declarations import Declaration, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.paths import is_application_code, join_without_closing_slash
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import declaration_of, first_line, text_of

METHODS = {verb: verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")}
METHODS |= {"All": "", "Sse": "GET"}
GLOBAL_PREFIX = r"""(?m)^[^/*\n]{0,200}\.setGlobalPrefix\(\s*+(?:["'`]([^"'`\n]*)["'`]|(\w+))"""
VERSIONS_IN_PATHS = r"\.enableVersioning\(\)|VersioningType\.URI"


def find(project: Project) -> Iterator[Route]:
    starters = filter(is_application_code, project.users_of("@nestjs/core"))
    found = project.facts("global prefix", starters, _global_prefix)
    prefixes = {package_of(project, path)[0]: (path, prefix) for path, prefix in found.items() if prefix}
    framework = Framework("nestjs", read, join_without_closing_slash)
    for route in mounted_routes(project, framework, project.users_of("@nestjs/common")):
        if start := prefixes.get(package_of(project, route.file)[0]):
            yield route._replace(path=framework.join_paths(start[1], route.path), mounts=start[:1])
        else:
            yield route


def _global_prefix(text: str) -> str:
    """A part that is set at run time or differs between routes becomes an optional parameter."""
    prefix = ""
    if call := "setGlobalPrefix" in text and re.search(GLOBAL_PREFIX, text):
        written = re.search(rf"""const {call[2]} = ["'`]([^"'`\n]*)""", text) if call[2] else call
        prefix = written[1] if written else ":prefix?"
    return f"{prefix}/:version?" if re.search(VERSIONS_IN_PATHS, text) else prefix


def read(path: str, text: str) -> Iterator[Declaration]:
    seen = set()
    for _, call in calls_at(path, text, r"@(Controller)\("):
        decorator = call.parent
        if decorator and decorator.parent and decorator.parent.id not in seen:
            seen.add(decorator.parent.id)
            given = argument(call, 0)
            prefixes = _paths(properties(given).get("path") if given and given.type == "object" else given)
            controller = field(decorator.parent, "value") or declaration_of(decorator.parent)
            name = text_of(field(controller, "name"))
            yield declare(name)
            yield from _routes(name, prefixes, field(controller, "body"))


def _routes(controller: str, prefixes: list[str], body: Node | None) -> Iterator[Declaration]:
    members = f"@{controller}"
    yield declare(members)
    yield from (mount(controller, members, prefix) for prefix in prefixes)
    for call in (call for node in children(body) if node.type == "decorator" for call in children(node)):
        if (method := METHODS.get(called_name(call))) is not None:
            for path in _paths(argument(call, 0)):
                yield serve(members, path, first_line(call), method=method)


def _paths(node: Node | None) -> list[str]:
    return literals(node) if node and node.type == "array" else [string_of(node) or ""]
