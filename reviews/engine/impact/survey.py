"""What is known of one commit, whatever the change. Each part is worked out once, when first asked for."""

from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.impact.graph import build_graph
from reviews.engine.impact.inventory.read import TestFile, read_inventory
from reviews.engine.impact.records import Route
from reviews.engine.impact.routes.find import find_routes
from reviews.engine.ports import FactStore


class Survey:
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


def survey(snapshot: Snapshot, store: FactStore) -> Survey:
    return snapshot.once("survey", lambda: Survey(snapshot, store))
