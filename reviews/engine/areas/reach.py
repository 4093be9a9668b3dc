"""The routes that stand nearest to one changed file."""

from functools import cache

from reviews.engine.change import Snapshot
from reviews.engine.index.graph import Graph
from reviews.engine.index.records import Affected
from reviews.engine.index.routes.changes import RouteChange
from reviews.engine.index.symbols.records import ChangedSymbol
from reviews.engine.index.walk import breadth_first, chain_to
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.routing.route import Route
from reviews.engine.scope.records import FileScope

MAX_FILES_WALKED = 200  # from one changed file; this names areas, while test selection has no such limit
SIDE_PROJECTS = ("example/", "examples/")
Chain = tuple[str, ...]
Routes = dict[Route, Chain]  # the nearest first; a chain leads from a changed file to the route's file


class NearestRoutes:
    """Test selection keeps one changed file for each route. This keeps the routes of each changed file."""

    def __init__(
        self,
        head: Snapshot,
        graph: Graph,
        routes: list[Route],
        affected: Affected,
        changes: list[RouteChange],
        symbols: list[ChangedSymbol],
    ) -> None:
        self.of = cache(self._of)
        self._views = cache(lambda path: read_definitions(path, head.text(path) or "").top_level)
        self.users = cache(lambda path: [user for user in graph.importers(path) if user in affected.files])
        self._served: dict[str, list[Route]] = {}
        self._declared: dict[str, list[Route]] = {}
        for route in (route for route in routes if not route.file.startswith(SIDE_PROJECTS)):
            self._declared.setdefault(route.file, []).append(route)
            for handler in route.handlers:
                self._served.setdefault(handler, []).append(route)
        # Whatever imports a page or a table of routes is wiring, which leads to every other page.
        self._ends = {path for route in routes for path in (route.file, *route.mounts, *route.handlers)}
        self._changed: dict[str, list[Route]] = {}
        for change in changes:
            self._changed.setdefault(change.file, []).extend(filter(None, [change.new or change.old]))
        self._touched: dict[str, set[tuple[str, str]]] = {}
        for symbol in symbols:
            names = [(symbol.file, symbol.name), *((use.file, use.symbol) for use in symbol.callers)]
            self._touched.setdefault(symbol.file, set()).update(
                (file, part) for file, name in names for part in (name, *name.split("."))
            )

    def _of(self, file: FileScope) -> Routes:
        declared = self._declared.get(file.path, [])
        edited = self._changed.get(file.path, []) + [each for each in declared if each.line in file.changed]
        served = self._only_touched_views(file.path, self._walk(file.path))
        return dict.fromkeys(edited if edited or served else declared, (file.path,)) | served

    def _walk(self, start: str) -> Routes:
        found = {start}

        def users(path: str) -> list[str]:
            following = [] if path in self._ends else self.users(path)[: MAX_FILES_WALKED - len(found)]
            found.update(following)
            return following

        sources = breadth_first([start], users)
        routes: Routes = {}
        for path in sources:
            for route in self._served.get(path, ()):
                routes.setdefault(route, chain_to(path, sources))
        return routes

    def _only_touched_views(self, start: str, routes: Routes) -> Routes:
        """One file of views serves many routes, of which a change usually concerns a few."""
        touched = set(self._touched.get(start, ()))
        for *_, step, handler in {chain for route, chain in routes.items() if route.symbol and chain[1:]}:
            if not grammar_of(step):  # a template, which its view names
                name = step.rpartition("templates/")[2]
                touched.update((handler, view.name) for view in self._views(handler) if name in view.text)
        exact = {route for route in routes if route.symbol and (route.handlers[0], route.symbol) in touched}
        return {r: chain for r, chain in routes.items() if r in exact or not (exact and r.symbol)}
