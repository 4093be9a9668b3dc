"""Express, Fastify, Hono and Koa: routes are method calls on a router."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from reviews.engine.languages.bindings import read_module
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.javascript.routes.files import named_for_routing
from reviews.engine.languages.nodes import (
    CALLS,
    MARK,
    argument,
    arguments,
    bare,
    called_name,
    callee,
    calls_at,
    code_at,
    dotted,
    enclosing,
    field,
    literal,
    literals,
    properties,
    receiver,
    string_of,
    whole_chain,
)
from reviews.engine.languages.routing.declarations import Declaration, alias, cut, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.paths import join_without_closing_slash
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import FUNCTIONS, ancestors, first_line, text_of
from reviews.engine.limits import MAX_MOUNT_TABLES

PACKAGES = (
    "express",
    "fastify",
    "fastify-plugin",
    "hono",
    "@hono/zod-openapi",
    "koa",
    "koa-router",
    "@koa/router",
)
VERBS = ("get", "post", "put", "patch", "delete", "all")
CONSTRUCTOR = r"express|[fF]astify|Koa|\w*Hono|(?:Koa|Promise|Express)?Router"
CONSTRUCTION = r"""(?:xpress|astify|Koa|Hono|Router)(?:['"]\))?([(<])"""
# The usual names for a router that was made elsewhere. An HTTP client's are not among them.
HANDED_ROUTER = r"(?:this\.)?(?:app|server|fastify|instance|routes?|\w*[rR]outer)"
CALL = rf"""\.({"|".join(VERBS)}|use|route|register|prefix|basePath)\s*[(<]"""
WORTH_PARSING = (
    rf"""\.(?:{"|".join(VERBS)}|use|route)(?:<.{{0,300}}>)?\(\s*['"`][/*]"""
    rf"|\.register\(|\.route\(|{CONSTRUCTION}"
)


def find(project: Project) -> Iterator[Route]:
    named = [path for path in named_for_routing(project) if not path.endswith("x")]
    framework = Framework("express", read, join_without_closing_slash, default_router="default")
    return mounted_routes(project, framework, project.users_of(*PACKAGES), named)


def read(path: str, text: str) -> list[Declaration]:
    if not re.search(WORTH_PARSING, text):
        return []
    file = ServerFile(path, text)
    for word in code_at(path, text, CONSTRUCTION):
        call = enclosing(word, CALLS)
        if call and _constructs(call):
            file.read_construction(call)
    for word, call in calls_at(path, text, CALL):
        file.read_call(call, word)
    return file.entries


def _constructs(call: Node) -> bool:
    return bool(re.fullmatch(CONSTRUCTOR, called_name(call) or literal(argument(callee(call), 0))))


class ServerFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.entries: list[Declaration] = []
        self.keys: dict[tuple[int, str], str] = {}  # by the function that holds the variable, and its name
        self.known: set[str] = set()
        self.tables = 0

    @cached_property
    def _imported(self) -> set[str]:
        return {local for local, *_ in read_module(self.path, self.text).imports}

    @cached_property
    def _parameters(self) -> dict[Node, list[str]]:
        found = read_definitions(self.path, self.text).all
        return {each.node: [parameter.name for parameter in each.parameters] for each in found}

    @cached_property
    def _top_names(self) -> dict[Node, str]:
        return {each.node: each.name for each in read_definitions(self.path, self.text).top_level}

    def _top_name(self, node: Node) -> str:
        """The name under which other files know the statement that holds `node`."""
        return next(filter(None, map(self._top_names.get, (node, *ancestors(node)))), "")

    def _is_plugin_parameter(self, name: str, call: Node) -> bool:
        """A module that is one function gets its router first, under any name."""
        function = enclosing(call, FUNCTIONS)
        if not function or enclosing(function, FUNCTIONS) or self._top_name(function) != "default":
            return False
        return self._parameters.get(function, [])[:1] == [name]

    def read_construction(self, call: Node) -> None:
        key, holder = f"@{call.start_byte}", whole_chain(call, "as_expression").parent
        prefix = string_of(properties(argument(call, 0)).get("prefix"))
        self.entries.append(declare(key, prefix))
        name = dotted(field(holder, "name") or field(holder, "left"))
        function = enclosing(call, FUNCTIONS)
        self.keys[function.id if function and "." not in name else 0, name] = key
        self._publish(key, call)

    def _publish(self, key: str, node: Node) -> None:
        """Other files mount a router by its variable, or by the function that makes or fills it."""
        self.known.add(key)
        if name := self._top_name(node):
            self.entries += alias(name, key)

    def _router(self, node: Node | None, is_sure: bool = False) -> str:
        """The key of a router of this file; otherwise the name, which may be an import."""
        if node and node.type in CALLS:
            return f"@{node.start_byte}"
        name = dotted(node)
        for function in (above for above in ancestors(node) if above.type in FUNCTIONS) if node else ():
            if key := self.keys.get((function.id, name)):
                return key
            if name in self._parameters.get(function, ()):
                key = f"@{function.start_byte}"
                if key not in self.known and is_sure:
                    self.entries.append(declare(key))
                    if not enclosing(function, FUNCTIONS):
                        self._publish(key, function)
                return key
        if (0, name) not in self.keys and is_sure and name not in self._imported:
            self.entries.append(declare(name))
        return self.keys.get((0, name), name)

    def read_call(self, call: Node, word: Node) -> None:
        action, given, line = text_of(word), arguments(call), first_line(word)
        base, chained = receiver(call), None
        while base and base.type in CALLS and not _constructs(base) and receiver(base):
            if called_name(base) == "route" and len(arguments(base)) == 1:
                chained = string_of(argument(base, 0))
            base = receiver(base)
        if not given:
            return
        is_handed = re.fullmatch(HANDED_ROUTER, dotted(base)) or self._is_plugin_parameter(dotted(base), call)
        is_sure = bool(is_handed) and _looks_declared(call, action, chained)
        router = self._router(base, is_sure)
        options = properties(bare(given[-1]))
        if not router:
            return
        if action in ("prefix", "basePath"):
            self.entries.append(declare(router, string_of(given[0])))
        elif action in VERBS and chained is not None:
            self._add(router, [chained], [action], given, line)
        elif action in VERBS and len(given) > 1:
            paths = literals(given[0]) or [string_of(given[0]) or ""]
            self._add(
                router, paths, [action], [options["handler"]] if "handler" in options else given[1:], line
            )
        elif action == "route" and "handler" in options:
            path = string_of(options.get("url") or options.get("path")) or ""
            self._add(router, [path], literals(options.get("method")), [options["handler"]], line)
        elif action == "register":
            self._mount(router, string_of(options.get("prefix")), given[:1])
        elif action in ("use", "route"):
            self._read_use(router, given)

    def _add(
        self, router: str, paths: list[str], methods: list[str], handlers: list[Node], line: int
    ) -> None:
        names = [dotted(_innermost(node)) for node in reversed(handlers)]
        views = (names[0] or "#", *filter(None, names[1:]))
        self.entries += [
            serve(router, path, line, views, "" if method == "all" else method.upper())
            for path in paths
            for method in methods
            if path.startswith(("/", "*", MARK))
        ]

    def _read_use(self, router: str, given: list[Node]) -> None:
        first, last = dotted(given[0]).partition("."), dotted(given[-1]).partition(".")
        if len(given) > 1 and first[2] and first[0] == last[0]:  # in a loop over a table of mounts
            self.tables += 1
            if self.tables > MAX_MOUNT_TABLES:
                self.entries.append(cut(f"it has over {MAX_MOUNT_TABLES} tables of routers"))
                return
            for key in code_at(self.path, self.text, rf"({re.escape(first[2])})\s*:"):
                row = properties(key.parent.parent if key.parent else None)
                if first[2] in row and last[2] in row:
                    self._mount(router, string_of(row[first[2]]), [row[last[2]]])
            return
        written = string_of(given[0]) if len(given) > 1 else None
        for prefix in literals(given[0]) or [written or ""]:
            self._mount(router, prefix, given)

    def _mount(self, router: str, prefix: str | None, targets: list[Node]) -> None:
        for node in filter(None, map(bare, targets)):
            if called_name(node) in ("routes", "middleware"):
                node = receiver(node) or node
            parts = (node, callee(node), field(node, "object"))
            if loader := next((n for n in parts if text_of(callee(n)) in ("require", "import")), None):
                target = f"{literal(argument(loader, 0))}#"
            elif node.type in FUNCTIONS:
                target = f"@{node.start_byte}"
            else:
                target = self._router(callee(node) if node.type in CALLS else node)
            if target:
                self.entries.append(mount(router, target, prefix))


def _looks_declared(call: Node, action: str, chained: str | None) -> bool:
    """A declaration ends in a handler and drops its result; a request sends data and awaits an answer."""
    if action not in VERBS:
        return True
    last, outer = argument(call, -1), whole_chain(call)
    is_handler = last is not None and (
        last.type in (*FUNCTIONS, *CALLS) or bool(dotted(last)) or "handler" in properties(last)
    )
    is_dropped = outer.parent is not None and outer.parent.type == "expression_statement"
    has_path = chained is not None or len(arguments(call)) > 1
    return is_handler and has_path and is_dropped and called_name(outer) not in ("then", "catch", "expect")


def _innermost(node: Node) -> Node | None:
    """The handler inside `catchAsync(users.list)`; for `auth("admin")`, the function that is called."""
    if node.type not in CALLS:
        return node
    inner = next((part for part in arguments(node) if part.type in FUNCTIONS or dotted(part)), None)
    return inner or callee(node)
