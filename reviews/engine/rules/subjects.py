"""Names for the code that a change touches, and the places that lead to it."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.phrases import address_of
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.places.addresses import typed_address
from reviews.engine.languages.definitions import FUNCTIONS, read_definitions
from reviews.engine.languages.routing.route import Route
from reviews.engine.rules.quoting import quote
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope

if TYPE_CHECKING:
    from reviews.engine.checklist.reading import Reading

# Names that say nothing without their folder.
PLAIN_NAMES = {"index", "page", "route", "layout", "views", "models", "utils", "actions", "forms", "__init__"}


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
    def reading(self) -> "Reading":
        from reviews.engine.checklist.reading import Reading  # what only needs a short path is spared it

        return Reading(self._analysis)

    def place(self, path: str, line: int) -> Place | None:
        return self.reading.place_at(CodeRef(file=path, line=line))

    def routes(self, path: str, lines: Iterable[int] = ()) -> list[Route]:
        """Those that lead to these lines, or to the file's changed lines."""
        return self.routes_of(self.reading.places.of(path, lines))

    def routes_of(self, places: Iterable[Place]) -> list[Route]:
        return [
            route
            for place in places
            for route in self._routes_by_address.get(place.address, ())
            if route.method in ("", place.method or "GET")
        ]

    @cached_property
    def _routes_by_address(self) -> dict[str, list[Route]]:
        routes: dict[str, list[Route]] = {}
        for reached in self._analysis.impact.affected.routes:
            routes.setdefault(typed_address(reached.route.path), []).append(reached.route)
        return routes

    def at(self, path: str, line: int) -> str:
        """For a risk's title: "`total` on /cart", or "`total` in cart.py"."""
        name, place = definition_at(self._analysis.scope.by_path[path], line), self.place(path, line)
        if place and name in ("", "Page", place.method, "handler"):
            return "the home page" if address_of(place) == "/" else address_of(place)
        if not name:
            return short_path(path)
        if place and place.address != "/":
            return f"{quote(name)} on {address_of(place)}"
        is_file_name = name.lower() == posixpath.basename(path).partition(".")[0].replace("-", "").lower()
        return quote(name) if is_file_name else f"{quote(name)} in {short_path(path)}"

    @cached_property
    def _area_by_file(self) -> dict[str, str]:
        return {path: area.id for area in reversed(self._analysis.impact.areas) for path in area.files}

    def area_id(self, path: str) -> str:
        return self._area_by_file.get(path, "")
