"""What is known of one commit, whatever the change. Each part is worked out once, when first asked for."""

from functools import cached_property
from typing import Any

from reviews.engine.change import Snapshot
from reviews.engine.index.graph import build_graph
from reviews.engine.index.inventory.read import TestFile, find_tests, read_inventory
from reviews.engine.index.per_commit import facts_per_commit
from reviews.engine.languages.registry import support_for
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
        return list(map(Route._make, self._found_routes[0]))

    @property
    def route_sources(self) -> set[str]:
        """The files whose content was read to find the routes."""
        return self._found_routes[1]

    @cached_property
    def _found_routes(self) -> tuple[list[tuple[Any, ...]], set[str]]:
        def search() -> tuple[list[tuple[Any, ...]], set[str]]:
            from reviews.engine.index.routes.find import search_routes  # cached routes need no parser

            return search_routes(self.snapshot, self.store)

        return facts_per_commit(self.snapshot, self.store, "routes", search)

    @cached_property
    def inventory(self) -> dict[str, TestFile]:
        return read_inventory(self.snapshot, self.store)

    @cached_property
    def tests(self) -> dict[str, TestFile]:
        """The inventory without titles. A unit test imports what it runs, so its addresses are only data."""
        clients = {path for package in HTTP_CLIENTS for path in self.graph.users_of(package)}
        return {
            path: TestFile(path, test.is_spec, "", (), ())
            if path not in clients and self._is_unit_test(path)
            else test
            for path, test in find_tests(self.snapshot, self.store).items()
        }

    def _is_unit_test(self, path: str) -> bool:
        return (
            support_for(path).unit_mark in path
            and not any(word in path for word in SERVED_SUITES)
            and any("test" not in target and "helper" not in target for target in self.graph.imports(path))
        )


def index_of(snapshot: Snapshot, store: FactStore) -> CommitIndex:
    return snapshot.once("index", lambda: CommitIndex(snapshot, store))
