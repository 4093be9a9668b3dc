"""Which specs run a helper, and which files a test can get to."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from reviews.engine.impact import Impact
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.index.walk import distances
from reviews.engine.scope.records import ChangeScope

OTHER_DRIVERS = ("selenium", "testcafe", "puppeteer", "webdriverio", "@wdio/globals")
PART_DEPTH = 2  # imports this near are what a file is built from
REMEMBERED_TESTS = 8


class Reach:
    def __init__(self, scope: ChangeScope, impact: Impact) -> None:
        self._removed = {file.path for file in scope.files if file.status == "removed"}
        self._impact = impact
        self._routes = RouteTable(impact.routes)
        self._inventory = impact.inventory
        self._imports = cache(impact.graph.imports)
        # Tests are checked one after another, and each may reach most of the repository.
        self.files = lru_cache(REMEMBERED_TESTS)(self._files)
        self.in_browser = cache(self._in_browser)
        self.selected = {test.path for test in impact.affected.tests}

    def parts(self, path: str) -> Iterable[str]:
        """A router imports every page, but is not made of them."""
        return () if path in self._routers else self._imports(path)

    @cached_property
    def _routers(self) -> set[str]:
        return {route.file for route in self._impact.routes if route.file not in route.handlers}

    def users(self, paths: Iterable[str]) -> set[str]:
        """The files that depend on these, at any distance."""
        head, base = self._impact.graph, self._impact.base_graph
        return set(distances(paths, lambda path: (base if path in self._removed else head).importers(path)))

    def with_helpers(self, paths: Iterable[str]) -> list[str]:
        return list(distances(paths, lambda path: self._test_code(self._imports(path))))

    def specs(self, path: str) -> list[str]:
        """The file itself when it is a spec, and otherwise the specs that use it."""
        if self._inventory[path].is_spec:
            return [path]
        users = distances([path], lambda each: self._test_code(self._impact.graph.importers(each)))
        specs = [user for user in users if self._inventory[user].is_spec]
        if not specs and self._inventory[path].framework == "cypress":
            # Cypress loads its support files for every spec.
            specs = [p for p, test in self._inventory.items() if test.is_spec and test.framework == "cypress"]
        return sorted(specs)

    def _in_browser(self, path: str) -> bool:
        """A file of selectors names no framework, but the specs that use it do."""
        specs = self.specs(path)
        return self._drives_browser(path) or (bool(specs) and all(map(self._drives_browser, specs)))

    def _drives_browser(self, path: str) -> bool:
        return not self.browser_tests.isdisjoint(self.with_helpers([path]))

    @cached_property
    def browser_tests(self) -> set[str]:
        known = {path for path, test in self._inventory.items() if test.in_browser}
        return known.union(*(self._test_code(self._impact.graph.users_of(name)) for name in OTHER_DRIVERS))

    def _files(self, path: str) -> dict[str, int]:
        """What the test imports and what serves the routes that it visits, each with its distance."""
        own = self.with_helpers([path, *self.specs(path)])
        visits = sorted({visit.target for each in own for visit in self._inventory[each].visits})
        routes = (route for target in visits for route in self._routes.visited(target))
        return distances([*own, *(file for route in routes for file in route.handlers)], self._imports)

    def is_near(self, test: str, path: str, steps: int = PART_DEPTH) -> bool:
        """Words such as "data" or "name" are keys all over a code base, and count only in such a file."""
        return self.files(test).get(path, steps + 1) <= steps

    def leads_to(self, test: str, path: str) -> bool:
        if path not in self._removed:
            return path in self.files(test)
        # The head's graph cannot lead to a file that is gone, but it may lead to those that used it.
        users = distances(
            [path], lambda each: self._impact.base_graph.importers(each) if each in self._removed else ()
        )
        return any(user in self.files(test) for user in users)

    def _test_code(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path in self._inventory]
