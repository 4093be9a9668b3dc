"""Every route of one commit. Each language finds those of its frameworks."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.cuts import cuts
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.languages.routing.route import TOO_MANY, Route
from reviews.engine.limits import MAX_ROUTE_CHARS, MAX_ROUTES
from reviews.engine.ports import FactStore
from reviews.engine.wording import listing

if TYPE_CHECKING:
    from reviews.engine.index.graph import Graph

KIND = "routes"
T = TypeVar("T")


class IndexedProject:
    """The `Project` that route finders are given."""

    def __init__(self, snapshot: Snapshot, store: FactStore, graph: "Graph") -> None:
        from reviews.engine.index.symbols.modules import Modules  # cached routes need no parser

        self.snapshot, self._store, self._graph = snapshot, store, graph
        self.modules = Modules(snapshot, store, graph)
        self.read: set[str] = set()

    def facts(self, kind: str, paths: Iterable[str], extract: Callable[[str], T]) -> dict[str, T]:
        wanted = sorted(paths)
        self.read.update(wanted)
        found = (
            facts_per_blob(self.snapshot, self._store, f"routes.{kind}", wanted, extract) if wanted else {}
        )
        self.note_unread([path for path in wanted if path not in found])
        return found

    def users_of(self, *packages: str) -> list[str]:
        return [path for package in packages for path in self._graph.users_of(package)]

    def importers(self, path: str) -> list[str]:
        return self._graph.importers(path)

    def preload(self, paths: Iterable[str]) -> None:
        self.modules.load(paths)

    def locate(self, path: str, name: str, shallow: bool = False) -> tuple[str, str]:
        found = self.modules.locate(path, name, shallow)
        return found.file, found.name

    def constants(self, path: str) -> dict[str, str]:
        return self.modules[path].constants

    def note_cut(self, cause: str) -> None:
        cuts(self.snapshot).add(f"{cause} Tests that visit routes may be missing.")

    def note_unread(self, paths: list[str]) -> None:
        if paths:
            self.note_cut(f"Routes were not read from {listing(paths)}: too large, or not in this clone.")


def find_routes(snapshot: Snapshot, store: FactStore, graph: "Graph") -> list[Route]:
    return _found(snapshot, store, graph)[0]


def route_sources(snapshot: Snapshot, store: FactStore, graph: "Graph") -> set[str]:
    """The files whose content was read to find the routes."""
    return _found(snapshot, store, graph)[1]


def _found(snapshot: Snapshot, store: FactStore, graph: "Graph") -> tuple[list[Route], set[str]]:
    return snapshot.once("routes", lambda: _saved(snapshot, store) or _search(snapshot, store, graph))


def _saved(snapshot: Snapshot, store: FactStore) -> tuple[list[Route], set[str]] | None:
    """The base has usually been seen before, and then its graph need not be loaded."""
    saved = store.get(KIND, [snapshot.commit]).get(snapshot.commit)
    if not saved:
        return None
    routes, sources = marshal.loads(saved)
    return list(map(Route._make, routes)), sources


def _search(snapshot: Snapshot, store: FactStore, graph: "Graph") -> tuple[list[Route], set[str]]:
    project = IndexedProject(snapshot, store, graph)
    finders = (find for language in LANGUAGES for find in language.route_finders())
    routes = list(dict.fromkeys(route for find in finders for route in _bounded(find(project), project)))
    sources = project.read.union(project.modules.loaded)
    if not (graph.unread or graph.unreadable_configs or cuts(snapshot)):
        store.put(KIND, {snapshot.commit: marshal.dumps((list(map(tuple, routes)), sources))})
    return routes, sources


def _bounded(routes: Iterable[Route], project: IndexedProject) -> Iterator[Route]:
    for count, route in enumerate(routes):
        if count == MAX_ROUTES:
            project.note_cut(TOO_MANY)
            return
        if len(route.path) <= MAX_ROUTE_CHARS:
            yield route
        else:
            project.note_cut(
                f"A route in {route.file} is over {MAX_ROUTE_CHARS:,} characters, and was left out."
            )
