"""Names for the places that a change touches, in words that a tester can act on."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from reviews.engine.analysis import Analysis
from reviews.engine.languages.definitions import FUNCTIONS, read_definitions
from reviews.engine.languages.routing.route import Route
from reviews.engine.rules.quoting import quote
from reviews.engine.scope.records import FileScope

# Names that say nothing without their folder.
PLAIN_NAMES = {"index", "page", "route", "layout", "views", "models", "utils", "actions", "forms", "__init__"}
MAX_ROUTES_FOR_ONE = 3  # code that more routes share has no page of its own


def short_path(path: str) -> str:
    steps = path.split("/")
    return "/".join(steps[-2 if steps[-1].partition(".")[0] in PLAIN_NAMES else -1 :])


def short_paths(paths: Sequence[str]) -> list[str]:
    """Files that share a short name keep their whole path."""
    uses = Counter(map(short_path, paths))
    return [short_path(path) if uses[short_path(path)] == 1 else path for path in paths]


def definition_at(file: FileScope, line: int) -> str:
    """The outermost function around a head line, after its class if it has one."""
    names = []
    for definition in read_definitions(file.path, file.new_text).around(line):
        if definition.kind in (*FUNCTIONS, "class", "variable"):
            if definition.name.isidentifier():
                names.append(definition.name if definition.parent else definition.full_name)
            if definition.kind != "class":
                break
    return ".".join(names[:2])


class Subjects:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    @cached_property
    def _routes_by_file(self) -> dict[str, list[Route]]:
        """The routes nearest to each changed file."""
        nearest: dict[str, tuple[int, list[Route]]] = {}
        for reached in sorted(self._analysis.impact.affected.routes, key=lambda each: len(each.via)):
            for path in {*reached.via[:1], *reached.route.handlers[:1]}:
                hops = 1 if path in reached.route.handlers[:1] else len(reached.via)
                if path not in nearest or hops < nearest[path][0]:
                    nearest[path] = (hops, [])
                if hops == nearest[path][0]:
                    nearest[path][1].append(reached.route)
        return {path: routes for path, (_, routes) in nearest.items()}

    @cached_property
    def _callers(self) -> dict[tuple[str, str], set[str]]:
        return {
            (symbol.file, symbol.name): {use.symbol for use in symbol.callers if use.file == symbol.file}
            for symbol in self._analysis.impact.changed_symbols
        }

    def routes(self, path: str, name: str) -> list[Route]:
        """The routes that serve a definition, or that lie nearest to its file."""
        routes = self._routes_by_file.get(path, [])
        for names in ({name, name.partition(".")[0]} - {""}, self._callers.get((path, name), set()) - {""}):
            if named := [
                r for r in routes if path in r.handlers and not names.isdisjoint((r.symbol, r.method))
            ]:
                return named
        if any(route.symbol and path in (*route.handlers, route.file) for route in routes):
            return []  # its routes belong to other functions
        return routes if len({route.path for route in routes}) <= MAX_ROUTES_FOR_ONE else []

    def route(self, path: str, name: str) -> Route | None:
        return next(iter(self.routes(path, name)), None)

    def at(self, path: str, line: int) -> str:
        """Such as "`total` on /cart", or "`total` in cart.py"."""
        name = definition_at(self._analysis.scope.by_path[path], line)
        route = self.route(path, name)
        if route and name in ("", "Page", route.method, "handler"):
            return "the home page" if route.label == "/" else route.label
        if not name:
            return short_path(path)
        is_file_name = name.lower() == posixpath.basename(path).partition(".")[0].replace("-", "").lower()
        place = (
            f" on {route.label}"
            if route and route.path.strip("/*")
            else ""
            if is_file_name
            else f" in {short_path(path)}"
        )
        return quote(name) + place

    @cached_property
    def _area_by_file(self) -> dict[str, str]:
        return {path: area.id for area in reversed(self._analysis.impact.areas) for path in area.files}

    def area_id(self, path: str) -> str:
        return self._area_by_file.get(path, "")
