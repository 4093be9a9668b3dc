"""Which specs run a helper, and which files a test can get to."""

from collections.abc import Callable, Iterable
from functools import cached_property

from reviews.engine.impact.routes.match import RouteTable
from reviews.engine.impact.study import Impact
from reviews.engine.scope.records import ChangeScope

BROWSERS = ("playwright", "cypress")
MAX_SPECS_FOLLOWED = 12


def spread(starts: Iterable[str], step: Callable[[str], Iterable[str]], most: int = -1) -> dict[str, int]:
    """Every file that steps lead to, with their number."""
    distances = dict.fromkeys(starts, 0)
    queue = list(distances)
    for path in queue:
        if distances[path] != most:
            for following in step(path):
                if following not in distances:
                    distances[following] = distances[path] + 1
                    queue.append(following)
    return distances


class Reach:
    def __init__(self, scope: ChangeScope, impact: Impact) -> None:
        self._removed = {file.path for file in scope.files if file.status == "removed"}
        self._impact = impact
        self._inventory = impact.inventory
        self._files: dict[str, dict[str, int]] = {}
        self.selected = {test.path for test in impact.affected.tests}

    @cached_property
    def routes(self) -> RouteTable:
        return RouteTable(self._impact.routes)

    def parts(self, path: str) -> Iterable[str]:
        """A router imports every page, but is not made of them."""
        return () if path in self._routers else self._impact.graph.imports(path)

    @cached_property
    def _routers(self) -> set[str]:
        return {route.file for route in self._impact.routes if route.file not in route.handlers}

    def users(self, paths: Iterable[str]) -> set[str]:
        """The files that depend on these, at any distance."""
        head, base = self._impact.graph, self._impact.base_graph
        return set(spread(paths, lambda path: (base if path in self._removed else head).importers(path)))

    def with_helpers(self, paths: Iterable[str]) -> list[str]:
        return list(spread(paths, lambda path: self._test_code(self._impact.graph.imports(path))))

    def specs(self, path: str) -> list[str]:
        """The file itself when it is a spec, and otherwise the specs that use it."""
        if self._inventory[path].is_spec:
            return [path]
        users = spread([path], lambda each: self._test_code(self._impact.graph.importers(each)))
        specs = [user for user in users if self._inventory[user].is_spec]
        if not specs and self._inventory[path].framework == "cypress":
            # Cypress loads its support files for every spec.
            specs = [p for p, test in self._inventory.items() if test.is_spec and test.framework == "cypress"]
        return sorted(specs)

    def in_browser(self, path: str) -> bool:
        return any(self._inventory[each].framework in BROWSERS for each in self.with_helpers([path]))

    def test_code(self, path: str) -> list[str]:
        return self.with_helpers([path, *self.specs(path)[:MAX_SPECS_FOLLOWED]])

    def files(self, path: str) -> dict[str, int]:
        """What the test imports and what serves the routes that it visits, each with its distance."""
        if path not in self._files:
            own = self.test_code(path)
            self._files[path] = spread([*own, *self.handlers(path)], self._impact.graph.imports)
        return self._files[path]

    def leads_to(self, test: str, path: str) -> bool:
        if path not in self._removed:
            return path in self.files(test)
        # The head's graph cannot lead to a file that is gone, but it may lead to those that used it.
        users = spread(
            [path], lambda each: self._impact.base_graph.importers(each) if each in self._removed else ()
        )
        return any(user in self.files(test) for user in users)

    def handlers(self, path: str) -> list[str]:
        return [
            handler
            for each in self.test_code(path)
            for visit in self._inventory[each].visits
            for route in self.routes.visited(visit.target)
            for handler in route.handlers
        ]

    def _test_code(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path in self._inventory]
