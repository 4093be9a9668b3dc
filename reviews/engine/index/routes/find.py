"""Every route of one commit. Each language finds those of its frameworks."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.cuts import cuts
from reviews.engine.index.graph import build_graph
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.languages.routing.route import TOO_MANY, Route
from reviews.engine.limits import MAX_ROUTE_CHARS, MAX_ROUTES
from reviews.engine.ports import FactStore
from reviews.engine.wording import listing

T = TypeVar("T")


class IndexedProject:
    """The `Project` that route finders are given."""

    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self.snapshot, self._store, self._graph = snapshot, store, build_graph(snapshot, store)
        self.modules = Modules(snapshot, store, self._graph)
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


def search_routes(snapshot: Snapshot, store: FactStore) -> tuple[list[tuple[Any, ...]], set[str]]:
    """As plain data, with the files whose content was read to find them."""
    project = IndexedProject(snapshot, store)
    finders = (find for language in LANGUAGES for find in language.route_finders())
    routes = dict.fromkeys(tuple(route) for find in finders for route in _bounded(find(project), project))
    return list(routes), project.read.union(project.modules.loaded)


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
