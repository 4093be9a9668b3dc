"""The routes of net/http's ServeMux.

A mux is a handler like any other, so it is mounted wherever it is handed to `Handle`, however it is wrapped.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviews.engine.languages.definitions import Definition, read_definitions
from reviews.engine.languages.go.module import string_of
from reviews.engine.languages.nodes import arguments, children, field
from reviews.engine.languages.queries import matches
from reviews.engine.languages.routing.declarations import Declaration, alias, cut, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import first_line, text_of
from reviews.engine.limits import MAX_ROUTE_PARTS

MAY_ROUTE = r"\.Handle(?:Func)?\(|ServeMux"
# Their methods have the same names, but the prefixes of their groups would be missed.
OTHER_ROUTERS = r'"github\.com/(?:gorilla/mux|go-chi/chi|gin-gonic/gin|julienschmidt/httprouter)\b'
HOST = r"^([A-Z]+\s+)?[^/]*(?=/)"
METHOD = r"(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|CONNECT|TRACE|(?<=/)[A-Z]+)\s+(?=/)"
MAKES_HANDLER = r"New$|(?:[Nn]ew|[Mm]ake|[Hh]andle|[Ss]erve)[A-Z]"  # any other function wraps one
TYPE_NAME = r"[&*]?(?:new\()?([\w.]+)(?:\[[^{]*\])?(?:[{)]|$)"
CONSTRUCTOR = r"(\w+\.)?([Nn])ew([A-Z]\w*)\("
FIRST_WORD = r"^(?:[A-Z]+(?![a-z])|.)"


class HandlerPart(NamedTuple):
    name: str  # of a function, a method, a mux or some other value
    prefix: str  # that `http.StripPrefix` takes off before a request gets to it


def find(project: Project) -> Iterator[Route]:
    framework = Framework("net/http", _read, _join, routers_are_views=True, views_are_methods=True)
    return map(_with_method, mounted_routes(project, framework, project.users_of("net/http")))


def _join(prefix: str, pattern: str) -> str:
    """The method stays in the path, since a constant from another file may hold it."""
    return prefix.removesuffix("/") + re.sub(HOST, r"\1", pattern) if pattern else prefix


def _with_method(route: Route) -> Route:
    """A closing slash takes all below it, unless "{$}" follows."""
    method = re.search(METHOD, route.path)
    path = re.sub(r"//+", "/", re.sub(METHOD, "", route.path))
    path = f"{path}*" if path.endswith("/") else path.removesuffix("{$}")
    return route._replace(path=path, method=method[1] if method else "")


def _read(path: str, text: str) -> Iterator[Declaration]:
    if re.search(MAY_ROUTE, text):
        has_other_router = bool(re.search(OTHER_ROUTERS, text))
        for function in read_definitions(path, text).top_level:
            if function.kind == "function":
                yield from _Function(path, function).declarations(has_other_router)


class _Function:
    """One function, with all the values that it gives each of its variables."""

    def __init__(self, path: str, function: Definition) -> None:
        self._name = function.full_name
        self._found = matches(path, "routes", function.node)
        self._is_cut = False
        self._values: dict[str, list[Node]] = {}
        for match in self._found:
            if "variable" in match:
                self._values.setdefault(text_of(match["variable"][0]), []).append(match["value"][0])
        self._muxes = {
            name
            for name, values in self._values.items()
            if any(re.fullmatch(r"[&*]?http\.(?:New)?ServeMux(?:\(\)|\{\})?", text_of(v)) for v in values)
        }

    def declarations(self, has_other_router: bool) -> Iterator[Declaration]:
        adding = [
            (match["mux"][0], match["route"][0])
            for match in self._found
            if "route" in match
            and len(arguments(match["route"][0])) == 2
            and (not has_other_router or text_of(match["mux"][0]) in ("http", *self._muxes))
        ]
        self._muxes.update(text_of(mux) for mux, _ in adding if text_of(mux) in self._values)
        routers = {*map(self._own, self._muxes), *(self._router(mux) for mux, _ in adding)}
        yield from map(declare, sorted(routers))
        for mux, call in adding:
            yield from self._handled(self._router(mux), call)
        for match in self._found:
            if "returned" in match:
                yield from self._returned(match["returned"][0], routers)
            elif "passed" in match and (mux_name := text_of(match["passed"][0])) in self._muxes:
                # As in `api.Register(mux)`.
                yield mount(self._own(mux_name), self._dotted(match["callee"][0]))
            elif "parameter" in match and (mux_name := text_of(match["parameter"][0])) in self._muxes:
                yield from alias(self._name, self._own(mux_name))
        if self._is_cut:
            yield cut(f"a handler has over {MAX_ROUTE_PARTS} parts")

    def _handled(self, router: str, call: Node) -> Iterator[Declaration]:
        """Both a route and mounts: only other files can tell whether the handler is a mux."""
        pattern, handler = arguments(call)
        if path := string_of(pattern, self._only_value):
            parts = self._parts(handler)
            yield serve(router, path, first_line(call), tuple(part.name for part in parts))
            yield from (mount(router, part.name, part.prefix) for part in parts)

    def _returned(self, value: Node, routers: set[str]) -> Iterator[Declaration]:
        """Other files mount the mux by calling the function. What wraps it serves all of its routes."""
        parts = self._parts(value)
        wrappers = tuple(part.name for part in parts if part.name not in routers)
        for name, prefix in parts:
            if name in routers:
                yield declare(self._name)
                yield mount(self._name, name, prefix, wrappers)

    def _parts(self, handler: Node) -> list[HandlerPart]:
        """The named things that a handler is made of, the likeliest to answer first."""
        parts: list[HandlerPart] = []
        followed, pending = set(), [(handler, "")]
        while pending and len(parts) < MAX_ROUTE_PARTS:
            node, prefix = pending.pop()
            text, inner = text_of(node), []
            if node.type == "call_expression":
                called, given = node.named_children[0], arguments(node)
                if text_of(called) == "http.StripPrefix" and given:
                    prefix += string_of(given.pop(0), self._only_value).removesuffix("/")
                is_maker = re.match(MAKES_HANDLER, text_of(field(called, "field") or called))
                inner = [called, *given] if is_maker else [*given, called]
            elif node.type in ("unary_expression", "composite_literal") or text.endswith(".ServeHTTP"):
                inner = children(node)[:1]
            elif text in self._muxes:
                parts.append(HandlerPart(self._own(text), prefix))
            elif text in self._values:
                values = () if text in followed else self._values[text]
                inner = [value for value in values if "type" not in value.type]
                followed.add(text)
            elif name := self._dotted(node):
                parts.append(HandlerPart(name, prefix))
            pending += [(each, prefix) for each in reversed(inner)]
        self._is_cut |= bool(pending)
        return parts

    def _router(self, mux: Node) -> str:
        return self._own(text_of(mux)) if text_of(mux) in self._muxes else self._dotted(mux) or self._own("")

    def _own(self, variable: str) -> str:
        return f"{self._name}:{variable}".replace(".", ":")

    def _dotted(self, node: Node) -> str:
        """A name as the file knows it: "handler.show" for `h.show`. Empty for one of net/http itself."""
        text = text_of(node)
        first, dot, rest = text.partition(".")
        if first == "http" or not re.fullmatch(r"[^\W\d]\w*(?:\.\w+)*", text):
            return ""
        if first not in self._values:
            return text if node.type.endswith(("identifier", "selector_expression", "qualified_type")) else ""
        value = text_of(self._values[first][0])
        # By custom, NewCart makes a Cart, and newCSRFGuard a csrfGuard.
        if made := re.match(CONSTRUCTOR, value):
            kind = made[3] if made[2] == "N" else re.sub(FIRST_WORD, lambda word: word[0].lower(), made[3])
            return f"{made[1] or ''}{kind}{dot}{rest}"
        stated = re.match(TYPE_NAME, value)
        return f"{stated[1]}{dot}{rest}" if stated else ""

    def _only_value(self, name: Node) -> Node | None:
        values = self._values.get(text_of(name), [])
        return (
            values[0]
            if len(values) == 1 and values[0].type.endswith(("literal", "binary_expression"))
            else None
        )
