"""Route tables: React Router's objects, elements and routes.ts, and Vue Router's objects."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.javascript.routes.files import named_for_routing
from reviews.engine.languages.nodes import (
    argument,
    bare,
    called_name,
    children,
    dotted,
    field,
    literal,
    properties,
    string_of,
)
from reviews.engine.languages.routing.declarations import Declaration, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.paths import join_without_closing_slash
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import declaration_of, first_line, root_of, text_of, walk

PACKAGES = ("react-router", "react-router-dom", "@react-router/dev", "vue-router")
VIEWS = ("element", "Component", "component", "components", "lazy", "render", "loader", "action", "redirect")
JSX = ("jsx_element", "jsx_self_closing_element")
HELPERS = ("route", "index", "layout", "prefix")


def find(project: Project) -> Iterator[Route]:
    framework = Framework("react_router", read, _join_paths, default_router="default")
    return mounted_routes(project, framework, project.users_of(*PACKAGES), named_for_routing(project))


def _join_paths(prefix: str, path: str) -> str:
    return join_without_closing_slash("" if path.startswith("/") else prefix, path)


def read(path: str, text: str) -> list[Declaration]:
    has_helpers = "@react-router/dev/routes" in text
    has_objects = re.search(r"""path["']?\s*:""", text) and re.search(
        r"(?:element|omponents?|lazy|children)\b\s*[:(]", text
    )
    has_elements = re.search(r"Route\s[^<]{0,1000}?\bpath=|<Route\s", text)
    if not (has_helpers or has_objects or has_elements) or not (root := root_of(path, text)):
        return []
    table = RouteFile(has_helpers)
    names = {each.node: each.name for each in read_definitions(path, text).top_level}
    for statement in children(root):
        inner = declaration_of(statement)
        for node in [node for node in (inner, *children(inner)) if node in names] or [statement]:
            name, before = names.get(node, f"@{node.start_byte}"), len(table.entries)
            table.search(name, node)
            if len(table.entries) > before:
                table.entries.append(declare(name))
    return table.entries


class RouteFile:
    def __init__(self, has_helpers: bool) -> None:
        self.has_helpers = has_helpers
        self.entries: list[Declaration] = []

    def search(self, router: str, root: Node) -> None:
        pending = [root]
        while pending:
            node = pending.pop()
            if not self._read(router, node):
                pending += reversed(node.named_children)

    def _read(self, router: str, node: Node) -> bool:
        if node.type == "object":
            fields = properties(node)
            nested = [fields["children"]] if "children" in fields else []
            # A menu has paths and children too, but nothing to show at them.
            shows = any(key in fields for key in VIEWS) or any(_shows(child) for child in nested)
            if not shows or not (
                "path" in fields or "index" in fields or (nested and fields["children"].type == "array")
            ):
                return False
            return self._add(router, node, fields, views_of(fields), nested)
        if node.type in JSX:
            tag = field(node, "open_tag") or node
            if not text_of(field(tag, "name")).endswith("Route"):
                return False
            fields = {
                text_of(parts[0]): parts[-1]
                for each in tag.children_by_field_name("attribute")
                if (parts := children(each))
            }
            nested = (
                [child for child in children(node) if child.type in (*JSX, "jsx_expression")]
                if tag != node
                else []
            )
            views = views_of(fields) or tuple(name for child in nested for name in _components(child))
            return self._add(
                router, node, fields, views, [child for child in nested if "oute" in text_of(child)]
            )
        if self.has_helpers and node.type == "call_expression" and called_name(node) in HELPERS:
            return self._read_helper(router, node)
        return False

    def _read_helper(self, router: str, call: Node) -> bool:
        helper, first, last = called_name(call), argument(call, 0), argument(call, -1)
        if not first or not last:
            return False
        module = literal(argument(call, 1) if helper == "route" else None if helper == "prefix" else first)
        fields = {"path": first} if helper in ("route", "prefix") else {helper: first}
        views = (f"./{module.removeprefix('./')}#",) if module else ()
        return self._add(router, call, fields, views, [last] if last.type not in ("string", "object") else [])

    def _add(
        self,
        router: str,
        node: Node,
        fields: dict[str, Node],
        views: tuple[str, ...],
        nested: list[Node],
    ) -> bool:
        path, line = string_of(fields.get("path")), first_line(fields.get("path", node))
        if ("index" in fields and path is None) or (path is not None and (views or not nested)):
            self.entries.append(serve(router, path or "", line, views, name=literal(fields.get("name"))))
        if nested:
            key = f"@{node.start_byte}"
            self.entries += [declare(key), mount(router, key, path, views)]
        for child in nested:
            self.search(key, child)
            spread = [
                part for item in children(child) if item.type == "spread_element" for part in children(item)
            ]
            for name in filter(
                None, map(dotted, (child, *spread, *(children(child) if child.type == "array" else ())))
            ):
                self.entries.append(mount(key, name))
        return True


def _shows(nested: Node) -> bool:
    return "oute" in dotted(nested) or bool(
        re.search(r"\b(?:element|[cC]omponent|lazy)\s*[:(]|\.\.\.\w*oute", text_of(nested))
    )


def views_of(fields: dict[str, Node]) -> tuple[str, ...]:
    return tuple(name for key in VIEWS if key in fields for name in _components(fields[key]))


def _components(value: Node) -> list[str]:
    """The innermost first: in `<Guard><Page /></Guard>` the page is the view."""
    if name := dotted(bare(value)):
        return [name]
    names = []
    for node in walk(value, lambda part: part == value or part.type != "jsx_attribute"):
        if node.type in ("jsx_opening_element", "jsx_self_closing_element"):
            names.append(text_of(field(node, "name")))
        elif node.type == "call_expression" and text_of(field(node, "function")) == "import":
            names.append(f"{literal(argument(node, 0))}#")
    return [
        name
        for name in reversed(names)
        if (name and not name.islower()) or "#" in name
        if not name.endswith("Route")
    ]
