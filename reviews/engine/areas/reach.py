"""The routes and tests that stand nearest to one changed file."""

from functools import cache, cached_property
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.graph import Graph
from reviews.engine.index.inventory.read import TestFile
from reviews.engine.index.records import Affected
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.index.symbols.records import ChangedSymbol
from reviews.engine.index.walk import breadth_first, chain_to
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.routing.route import Route

MAX_FILES_WALKED = 200  # from one changed file; this names areas, while test selection has no such limit
SIDE_PROJECTS = ("example/", "examples/")
Chain = tuple[str, ...]


class Nearest(NamedTuple):
    routes: dict[Route, Chain]  # the nearest first; a chain ends at the route's file
    tests: dict[str, Chain]
    is_wide: bool  # the walk was cut short


class NearestFinder:
    def __init__(
        self,
        head: Snapshot,
        graph: Graph,
        routes: list[Route],
        affected: Affected,
        inventory: dict[str, TestFile],
        symbols: list[ChangedSymbol],
    ) -> None:
        self.table = RouteTable(routes)
        self.inventory = inventory
        self.specs = [path for path, file in inventory.items() if file.is_spec]
        self.graph = graph
        self.affected = affected
        self.tests = {test.path for test in affected.tests}
        self._views = cache(
            lambda path: [
                (each.full_name, each.text) for each in read_definitions(path, head.text(path) or "").symbols
            ]
        )
        self._users = cache(self._reached_users)
        self.served: dict[str, list[Route]] = {}
        self.declared: dict[str, list[Route]] = {}
        for route in (route for route in routes if not route.file.startswith(SIDE_PROJECTS)):
            self.declared.setdefault(route.file, []).append(route)
            for handler in route.handlers:
                self.served.setdefault(handler, []).append(route)
        self.tables = {file for route in routes for file in (route.file, *route.mounts)}
        self.touched: dict[str, set[tuple[str, str]]] = {}
        for symbol in symbols:
            names = [(symbol.file, symbol.name), *((use.file, use.symbol) for use in symbol.callers)]
            self.touched.setdefault(symbol.file, set()).update(
                (file, part) for file, name in names for part in (name, *name.split("."))
            )

    @cached_property
    def visitors(self) -> dict[Route, dict[str, Chain]]:
        """For each route, the selected tests that visit it, themselves or through a helper."""
        found: dict[Route, dict[str, Chain]] = {}
        for path, file in self.inventory.items():
            if not file.visits or (file.is_spec and path not in self.tests):
                continue
            users = (
                [path]
                if file.is_spec
                else [user for user in self.graph.importers(path) if user in self.tests]
            )
            chains = {user: (path,) if file.is_spec else (path, user) for user in users}
            for target in dict.fromkeys(visit.target for visit in file.visits) if chains else ():
                for route in self.table.visited(target):
                    known = found.setdefault(route, {})
                    known.update(
                        (user, chain) for user, chain in chains.items() if file.is_spec or user not in known
                    )
        return found

    def reach(self, start: str) -> Nearest:
        visited: list[str] = []
        found = {start}

        def users(path: str) -> list[str]:
            if len(found) > MAX_FILES_WALKED:
                return []
            visited.append(path)
            # Whatever imports a page or a table of routes is wiring, which leads to every other page.
            is_end = path in self.served or path in self.tables
            following = [] if path in self.tests else self._users(path, is_end)
            found.update(following)
            return following

        sources = breadth_first([start], users)
        tests = {path: chain_to(path, sources) for path in visited if path in self.tests}
        routes: dict[Route, Chain] = {}
        for path in visited:
            for route in () if path in tests else self.served.get(path, ()):
                routes.setdefault(route, chain_to(path, sources))
        exact = self._own_view_touched(start, routes)
        return Nearest(exact or routes, tests, len(found) > MAX_FILES_WALKED and not exact)

    def _reached_users(self, path: str, only_tests: bool) -> list[str]:
        users = (user for user in self.graph.importers(path) if user in self.affected.files)
        return [user for user in users if not only_tests or user in self.tests][: MAX_FILES_WALKED + 1]

    def _own_view_touched(self, start: str, routes: dict[Route, Chain]) -> dict[Route, Chain]:
        """One file of views serves many routes, of which a change usually concerns a few."""
        touched = set(self.touched.get(start, ()))
        for *_, step, handler in {chain for route, chain in routes.items() if route.symbol and chain[1:]}:
            if not grammar_of(step):  # a template, which its view names
                name = step.rpartition("templates/")[2]
                touched.update((handler, view) for view, code in self._views(handler) if name in code)
        exact = {route for route in routes if route.symbol and (route.handlers[0], route.symbol) in touched}
        return (
            {route: chain for route, chain in routes.items() if route in exact or not route.symbol}
            if exact
            else {}
        )
