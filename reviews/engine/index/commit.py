"""What is known of one commit, whatever the change. Each part is worked out once, when first asked for."""

from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import is_spec
from reviews.engine.index.graph import build_graph
from reviews.engine.index.inventory.read import (
    TestFile,
    Visit,
    as_configured,
    read_by_name,
    read_inventory,
)
from reviews.engine.index.per_path import facts_per_path
from reviews.engine.index.routes.find import find_routes
from reviews.engine.languages.routing.route import Route
from reviews.engine.ports import FactStore

HTTP_CLIENTS = ("supertest", "chai-http", "axios", "@playwright/test", "playwright", "puppeteer")
SERVED_SUITES = ("e2e", "integration", "playwright", "cypress", "acceptance")


class CommitIndex:
    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self.snapshot = snapshot
        self.store = store
        self.graph = build_graph(snapshot, store)

    @cached_property
    def routes(self) -> list[Route]:
        return find_routes(self.snapshot, self.store, self.graph)

    @cached_property
    def inventory(self) -> dict[str, TestFile]:
        return read_inventory(self.snapshot, self.store)

    @cached_property
    def tests(self) -> dict[str, TestFile]:
        """What selection needs of the inventory: no titles, and no reading of plain unit tests."""
        files = self.snapshot.files
        units = self._unit_tests()
        others = {path: blob for path, blob in files.items() if path not in units}
        facts = facts_per_path(self.snapshot, self.store, "tests", others, self._read_tests)
        tests = {path: TestFile(path, True, "", (), ()) for path in sorted(units)}
        for path, (spec, framework, visits) in facts.items():
            tests[path] = TestFile(path, spec, framework, (), tuple(map(Visit._make, visits)))
        tests |= {path: TestFile(path, True, "", (), ()) for path in self.graph.unread if is_spec(path)}
        return as_configured(tests, self.snapshot, self.store)

    def _unit_tests(self) -> set[str]:
        """They import the code that they run, so the addresses in them are data, not visits."""
        named = [path for path in self.snapshot.files if ".test." in path and is_spec(path)]
        clients = {path for package in HTTP_CLIENTS for path in self.graph.users_of(package)} if named else ()
        return {
            path
            for path in named
            if path not in clients
            and not any(word in path for word in SERVED_SUITES)
            and any("test" not in target and "helper" not in target for target in self.graph.imports(path))
        }

    def _read_tests(self, part: Snapshot) -> dict[str, tuple[bool, str, list[tuple[str, int]]] | None]:
        return {
            path: (test.is_spec, test.framework, [(target, line) for target, line in test.visits])
            if test.framework
            else None
            for path, test in read_by_name(part, self.store).items()
        }


def index_of(snapshot: Snapshot, store: FactStore) -> CommitIndex:
    return snapshot.once("index", lambda: CommitIndex(snapshot, store))
