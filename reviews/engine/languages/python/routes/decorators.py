"""FastAPI and Flask, whose routes are decorators on a router."""

from collections.abc import Iterator
from functools import partial
from operator import add
from typing import NamedTuple

from tree_sitter import Node

from reviews.engine.languages.nodes import (
    argument,
    arguments,
    called_name,
    callee,
    calls_at,
    children,
    dotted,
    enclosing,
    field,
    literal,
    literals,
    receiver,
    string_of,
)
from reviews.engine.languages.routing.declarations import Declaration, alias, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import ancestors, first_line, text_of

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")


class Vocabulary(NamedTuple):
    routers: str  # a regular expression for the ends of the classes' names
    decorators: tuple[str, ...]  # besides the HTTP verbs
    adders: dict[str, int]  # methods that add a route, with the position of the view
    mounters: dict[str, int]  # methods that mount a router, with its position
    prefix: str  # keyword
    name: str  # keyword
    named_routers: bool


FASTAPI = Vocabulary(
    routers="FastAPI|Router",
    decorators=("api_route", "websocket"),
    adders={"add_api_route": 1},
    mounters={"include_router": 0, "mount": 1},
    prefix="prefix",
    name="name",
    named_routers=False,
)
FLASK = Vocabulary(
    routers="Flask|Quart|Blueprint",
    decorators=("route",),
    adders={"add_url_rule": 2},
    mounters={"register_blueprint": 0},
    prefix="url_prefix",
    name="endpoint",
    named_routers=True,
)
_framework = partial(Framework, filled_by_importers=True, has_settings_objects=True)


def find_fastapi(project: Project) -> Iterator[Route]:
    framework = _framework("fastapi", partial(_read, FASTAPI), add)
    return mounted_routes(project, framework, project.users_of("fastapi"))


def find_flask(project: Project) -> Iterator[Route]:
    framework = _framework("flask", partial(_read, FLASK), mount_replaces_prefix=True)
    return mounted_routes(project, framework, project.users_of("flask", "quart"))


def _read(words: Vocabulary, path: str, text: str) -> Iterator[Declaration]:
    for word, call in calls_at(path, text, rf"({words.routers})\("):
        if call.parent and call.parent.type == "assignment":
            variable = dotted(field(call.parent, "left"))
            is_named = words.named_routers and "Flask" not in text_of(word)
            name = literal(argument(call, 0, "name")) if is_named else ""
            yield declare(variable, string_of(argument(call, None, words.prefix)), name)
            if maker := _function_returning(variable, call):
                yield from alias(maker, variable)
    if words is FLASK and ".add_resource(" in text:
        yield from _resources(path, text)
    decorators, others = "|".join((*VERBS, *words.decorators)), "|".join((*words.adders, *words.mounters))
    for pattern in (rf"@[\w.]+\.({decorators})\(", rf"\.({others})\("):
        for word, call in calls_at(path, text, pattern):
            if router := dotted(receiver(call)):
                if router in ("app", "application") and _is_parameter(router, call):
                    yield declare(router)
                yield from _entries(words, router, text_of(word), call)


def _resources(path: str, text: str) -> Iterator[Declaration]:
    """Flask-RESTful, whose `Api` adds its classes to an application or a blueprint."""
    for _, call in calls_at(path, text, r"\b(Api)\("):
        if call.parent and call.parent.type == "assignment":
            api = dotted(field(call.parent, "left"))
            yield declare(api, string_of(argument(call, None, "prefix")))
            if owner := dotted(argument(call, 0, "app")):
                yield mount(owner, api)
    for _, call in calls_at(path, text, r"\.(add_resource)\("):
        view, api = dotted(argument(call, 0, "resource")), dotted(receiver(call))
        name = literal(argument(call, None, "endpoint")) or view.rpartition(".")[2].lower()
        for written in arguments(call)[1:] if view and api else ():
            if address := string_of(written):
                yield serve(api, address, first_line(written), (view,), "", name)


def _function_returning(variable: str, node: Node) -> str:
    """Other files mount such a router by calling the function."""
    function = enclosing(node, ["function_definition"])
    last = children(field(function, "body"))[-1:]
    return text_of(field(function, "name")) if last and text_of(last[0]) == f"return {variable}" else ""


def _is_parameter(name: str, node: Node) -> bool:
    lists = (field(above, "parameters") for above in ancestors(node))
    return any(text_of(each).partition(":")[0] == name for found in lists for each in children(found))


def _entries(words: Vocabulary, router: str, action: str, call: Node) -> Iterator[Declaration]:
    if action in words.mounters:
        position = words.mounters[action]
        prefix = string_of(argument(call, 0 if position else None, words.prefix))
        mounted = argument(call, position, "app" if position else "router")
        target = dotted(mounted) or dotted(callee(mounted))
        name = literal(argument(call, None, "name")) if words.named_routers else ""
        yield mount(router, target, prefix, name=name)
        return
    written = argument(call, 0, "path") or argument(call, None, "rule")
    path = string_of(written)
    if path is None or not written or (action not in words.adders and path[:1] not in ("", "/", "\0")):
        return
    name = literal(argument(call, 1 if action == "add_url_rule" else None, words.name))
    if action in words.adders:
        given = argument(call, words.adders[action], "view_func") or argument(call, None, "endpoint")
        is_class = called_name(given) == "as_view"
        view = dotted(field(given, "function") if is_class else given)
        name = name or (literal(argument(given, 0)) if is_class else "")
    else:
        view = text_of(field(field(call.parent.parent if call.parent else None, "definition"), "name"))
    methods = [action] if action in VERBS else literals(argument(call, None, "methods"))
    views, name = (view,) if view else (), name or view.rpartition(".")[2]
    for method in methods or ["GET" if action in ("route", "api_route") else ""]:
        yield serve(router, path, first_line(written), views, method.upper(), name)
