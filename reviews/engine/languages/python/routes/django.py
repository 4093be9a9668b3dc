"""Django URLconfs, with the routers of Django REST framework."""

import re
from collections.abc import Iterator
from operator import add

from tree_sitter import Node

from reviews.engine.languages.nodes import (
    argument,
    arguments,
    called_name,
    callee,
    children,
    dotted,
    enclosing,
    field,
    literal,
    receiver,
    string_of,
)
from reviews.engine.languages.python.routes import drf
from reviews.engine.languages.routing.declarations import Declaration, alias, declare, mount, serve
from reviews.engine.languages.routing.mounting import Framework, mounted_routes
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import first_line, parse, text_of, walk

PATTERNS = "urlpatterns"
RUN_AT_IMPORT = ("module", "block", "_statement", "_clause", "assignment", "call")  # node types
URLCONF = r"(?:^|/)(?:(?>\w*?urls)\w*+|urls/[\w/]++)\.py$"


def find(project: Project) -> Iterator[Route]:
    paths = [path for path in project.snapshot.files if "urls" in path and re.search(URLCONF, path)]
    framework = Framework(
        "django", read, add, ":", default_router=PATTERNS, is_root=PATTERNS.__eq__, has_settings_objects=True
    )
    return drf.expand_viewsets(project, mounted_routes(project, framework, paths))


def read(path: str, text: str) -> list[Declaration]:
    tree = parse(path, text) if re.search(r"path\(|url\(|Router\(|urlpatterns", text) else None
    conf = UrlConf(_admin_lists(tree.root_node) if tree and "def get_urls" in text else {})
    for statement in walk(tree.root_node, lambda node: node.type.endswith(RUN_AT_IMPORT)) if tree else ():
        conf.read(statement)
    return conf.finish()


def _admin_lists(root: Node) -> dict[str, list[Node]]:
    """For each subclass of AdminSite, the lists that its `get_urls` adds."""
    return {
        text_of(field(site, "name")): [
            node
            for method in children(field(site, "body"))
            if text_of(field(method, "name")) == "get_urls"
            for node in walk(method)
            if node.type == "list" and not enclosing(node, ["list"])
        ]
        for site in children(root)
        if "AdminSite" in text_of(field(site, "superclasses"))
    }


class UrlConf:
    def __init__(self, admin_lists: dict[str, list[Node]]) -> None:
        self.admin_lists = admin_lists
        self.entries: list[Declaration] = []
        self.app_name = ""
        self.slashes: dict[str, str] = {}  # how each REST framework router ends its paths
        # A list that is wrapped and given its old name is another list, so lists have keys of their own.
        self.lists: dict[str, str] = {}

    def read(self, node: Node) -> None:
        name, value = text_of(field(node, "left")), field(node, "right")
        if node.type == "call":
            self._read_call(node)
        elif node.type not in ("assignment", "augmented_assignment") or not value:
            return
        elif name == "app_name":
            self.app_name = literal(value)
        elif called_name(value) in self.admin_lists:
            self.entries.append(declare(name))
            for added in self.admin_lists[called_name(value)]:
                self._read_list(name, added)
        elif called_name(value).endswith("Router"):
            self.slashes[name] = drf.closing_slash(value)
            self.entries.append(declare(name))
            if called_name(value) == "DefaultRouter":
                self.entries.append(serve(name, "", first_line(value), name="api-root"))
        elif name == PATTERNS or name in self.lists or re.search(r"(?:path|url|include)\(", text_of(value)):
            wraps = any(part.type == "identifier" and text_of(part) == name for part in walk(value))
            key = self._key(node) if wraps or name not in self.lists else self.lists[name]
            self._read_list(key, value)
            self.lists[name] = key

    def finish(self) -> list[Declaration]:
        for name, key in self.lists.items():
            self.entries += alias(name, key, self.app_name if name == PATTERNS else "")
        return self.entries

    def _key(self, node: Node) -> str:
        key = f"@{node.start_byte}"
        self.entries.append(declare(key))
        return key

    def _read_call(self, call: Node) -> None:
        owner, action = dotted(receiver(call)), called_name(call)
        if owner in self.lists and action in ("append", "extend", "insert"):
            self._read_list(self.lists[owner], argument(call, -1))
        elif action == "register" and owner:
            self.entries += drf.registration(owner, call, self.slashes.get(owner, drf.WITH_SLASH))

    def _read_list(self, key: str, node: Node | None) -> None:
        if not node:
            return
        if name := dotted(node):
            # `x.urls` is either a module or a router's list; only one of the two will be found.
            for target in dict.fromkeys(
                (self.lists.get(name, name), self.lists.get(name, name.removesuffix(".urls")))
            ):
                self.entries.append(mount(key, target))
        elif node.type == "call" and called_name(node) in ("path", "re_path", "url"):
            self._read_pattern(key, node)
        else:  # a list, a sum of lists, or a wrapper such as i18n_patterns()
            for part in arguments(node) if node.type == "call" else children(node):
                self._read_list(key, part)

    def _read_pattern(self, key: str, call: Node) -> None:
        path, view = string_of(argument(call, 0, "route")), argument(call, 1, "view")
        if path and called_name(call) != "path":
            path = drf.without_regex_syntax(path)
        if view and called_name(view) == "include":
            included, namespace = argument(view, 0, "arg"), literal(argument(view, 1, "namespace"))
            if included and included.type == "tuple" and len(pair := children(included)) == 2:
                included, namespace = pair[0], namespace or literal(pair[1])
            self.entries.append(mount(key, self._included(included), path, name=namespace))
        elif path is not None:
            name, line = literal(argument(call, 3, "name")), first_line(argument(call, 0, "route") or call)
            if dotted(view).endswith("site.urls"):  # the admin serves all below its prefix
                self.entries.append(serve(key, path + "<path:url>", line))
                if dotted(view) != "admin.site.urls":
                    self.entries.append(mount(key, dotted(view).removesuffix(".urls"), path, name="admin"))
            self.entries.append(serve(key, path, line, view_names(view), name=name))

    def _included(self, node: Node | None) -> str:
        if module := literal(node):
            return f"{module}#{PATTERNS}"
        if not node or (not dotted(node).endswith(".urls") and dotted(node)):
            return self.lists.get(dotted(node), dotted(node))
        key = self._key(node)
        self._read_list(key, node)
        return key


def view_names(node: Node | None) -> tuple[str, ...]:
    """The view inside `login_required(Page.as_view())`, then what wraps it."""
    if not node or node.type != "call":
        return tuple(filter(None, [dotted(node)]))
    inner = tuple(name for part in arguments(node) for name in view_names(part))
    return inner + view_names(callee(node))
