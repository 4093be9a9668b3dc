"""The routes that Django REST framework's routers make from a view set."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from reviews.engine.languages.definitions import Definition, read_definitions
from reviews.engine.languages.nodes import argument, called_name, children, dotted, literal, string_of
from reviews.engine.languages.routing.declarations import Declaration, serve
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.syntax import first_line, text_of

# A registration passes through the mounts as one route, whose method is one of these.
WITH_SLASH, WITHOUT_SLASH = "viewset/", "viewset"
SETTING = r"(queryset|lookup_field|lookup_url_kwarg) = (?!self\.)['\"]?(?:models\.)?(\w+)"
UNNAMED = "?"
DETAIL_METHODS = {"retrieve", "update", "partial_update", "destroy"}
ViewSet = tuple[str, list[tuple[str, str]]]  # the default base name; each path's ending and name's ending


def without_regex_syntax(pattern: str) -> str:
    """Groups stay as they are written; anchors and escapes around them go."""
    pattern = re.sub(r"^\^|(?:\$|\\Z)$", "", pattern)
    return re.sub(r"\\([-./])", r"\1", pattern).replace("/?", "/")


def closing_slash(router: Node) -> str:
    return WITHOUT_SLASH if text_of(argument(router, None, "trailing_slash")) == "False" else WITH_SLASH


def registration(router: str, call: Node, slash: str) -> list[Declaration]:
    prefix, viewset = string_of(argument(call, 0, "prefix")), dotted(argument(call, 1, "viewset"))
    if prefix is None or not viewset:
        return []
    name = literal(argument(call, 2, "basename")) or UNNAMED
    return [serve(router, without_regex_syntax(prefix), first_line(call), (viewset,), slash, name)]


def expand_viewsets(project: Project, found: Iterable[Route]) -> Iterator[Route]:
    routes = list(found)
    files = {route.handlers[0] for route in routes if route.method and route.handlers[0].endswith(".py")}
    viewsets = project.facts("viewsets", files, read_viewsets)
    for route in routes:
        if not route.method:
            yield route
            continue
        unread: ViewSet = (route.symbol.removesuffix("ViewSet").lower(), [("", "list"), ("/<pk>", "detail")])
        model, endings = viewsets.get(route.handlers[0], {}).get(route.symbol, unread)
        for path, name in endings:
            yield route._replace(
                path=route.path.rstrip("/") + path + route.method.removeprefix(WITHOUT_SLASH) or "/",
                method="",
                name=f"{route.name.replace(UNNAMED, model)}-{name}",
            )


def read_viewsets(text: str) -> dict[str, ViewSet]:
    found = read_definitions("views.py", text).top_level
    return {each.name: _viewset(each) for each in found if each.kind == "class"}


def _viewset(viewset: Definition) -> ViewSet:
    settings = dict(re.findall(SETTING, viewset.text))
    detail = f"/<{settings.get('lookup_url_kwarg') or settings.get('lookup_field') or 'pk'}>"
    bases = [base.rpartition(".")[2] for base in viewset.bases]
    methods = {member.name for member in viewset.members if member.kind == "function"}
    # A base that is not one of the framework's plain ones may bring either route.
    rest = [base for base in bases if base not in ("ViewSet", "GenericViewSet")]
    endings = []
    if methods & {"list", "create"} or any(not re.match("Retrieve|Update|Destroy", base) for base in rest):
        endings.append(("", "list"))
    if methods & DETAIL_METHODS or any(not re.match("(?:List|Create)Model", base) for base in rest):
        endings.append((detail, "detail"))
    for method in viewset.members:
        decorators = children(method.node.parent)[:-1] if method.lines.start < method.line else []
        for action in (call for decorator in decorators for call in children(decorator)):
            if called_name(action) == "action":
                start = detail if text_of(argument(action, 1, "detail")) == "True" else ""
                path = literal(argument(action, 2, "url_path")) or method.name
                name = literal(argument(action, 3, "url_name")) or method.name.replace("_", "-")
                endings.append((f"{start}/{path}", name))
    model = settings.get("queryset") or viewset.name.removesuffix("ViewSet")
    return model.lower(), endings
