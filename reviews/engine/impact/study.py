"""All that a change reaches: files, routes, tests, areas and names."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviews.engine.change import Change
from reviews.engine.config.file import ReviewConfig
from reviews.engine.impact.affected import find_affected
from reviews.engine.impact.graph import Graph, build_graph
from reviews.engine.impact.inventory.read import read_inventory
from reviews.engine.impact.records import Affected, Route
from reviews.engine.impact.routes.changes import RouteChange, compare_routes
from reviews.engine.impact.routes.find import find_routes
from reviews.engine.impact.symbols.records import ChangedSymbol, RemovedName
from reviews.engine.ports import FactStore
from reviews.engine.schema import ImpactArea
from reviews.engine.scope.records import ChangeScope

if TYPE_CHECKING:
    from reviews.engine.impact.inventory.records import TestFile


@dataclass(frozen=True)
class Impact:
    affected: Affected
    graph: Graph
    inventory: "dict[str, TestFile]"
    routes: list[Route]
    base_routes: list[Route]
    route_changes: list[RouteChange]
    areas: list[ImpactArea]
    unmapped: list[str]  # source, config and migration files that are in no area
    changed_symbols: list[ChangedSymbol]
    removed_names: list[RemovedName]


def study_impact(change: Change, scope: ChangeScope, store: FactStore, config: ReviewConfig) -> Impact:
    affected = find_affected(change, store, config.areas, config.ignore)
    graph = build_graph(change.head, store)
    routes = find_routes(change.head, store, graph)
    base_routes = find_routes(change.base, store, build_graph(change.base, store))
    changes = compare_routes(base_routes, routes, scope, change.head)
    unmapped = [file.path for file in scope.files if file.file_class in ("source", "config", "migration")]
    inventory = read_inventory(change.head, store)
    return Impact(affected, graph, inventory, routes, base_routes, changes, [], unmapped, [], [])
