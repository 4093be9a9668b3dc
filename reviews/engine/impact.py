"""All that a change reaches: files, routes, tests, areas and names."""

from dataclasses import dataclass

from reviews.engine.areas.build import build_areas
from reviews.engine.areas.placing import AreaPlacer
from reviews.engine.areas.reach import NearestFinder
from reviews.engine.change import Change
from reviews.engine.config.file import ReviewConfig
from reviews.engine.cuts import cuts
from reviews.engine.index.commit import index_of
from reviews.engine.index.graph import Graph
from reviews.engine.index.inventory.read import TestFile
from reviews.engine.index.records import Affected
from reviews.engine.index.routes.changes import RouteChange, compare_routes
from reviews.engine.index.symbols.changed import find_changed_symbols
from reviews.engine.index.symbols.lost_members import LostMember, find_lost_members
from reviews.engine.index.symbols.members import find_removed_members
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import ChangedSymbol, RemovedName
from reviews.engine.index.symbols.removed import find_removed_names
from reviews.engine.languages.routing.route import Route
from reviews.engine.ports import FactStore
from reviews.engine.schema import ImpactArea
from reviews.engine.scope.records import ChangeScope
from reviews.engine.selection.affected import find_affected


@dataclass(frozen=True)
class Impact:
    affected: Affected
    graph: Graph
    base_graph: Graph
    inventory: dict[str, TestFile]
    routes: list[Route]
    base_routes: list[Route]
    route_changes: list[RouteChange]
    areas: list[ImpactArea]
    unmapped: list[str]  # source, config and migration files that are in no area
    changed_symbols: list[ChangedSymbol]
    removed_names: list[RemovedName]
    lost_members: list[LostMember]
    store: FactStore  # for the later stages


def find_impact(change: Change, scope: ChangeScope, store: FactStore, config: ReviewConfig) -> Impact:
    affected = find_affected(change, store, config.areas, config.ignore)
    head, base = index_of(change.head, store), index_of(change.base, store)
    graph, routes, inventory = head.graph, head.routes, head.inventory
    route_changes = compare_routes(base.routes, routes, scope, change.head)
    modules = Modules(change.head, store, graph)
    symbols = find_changed_symbols(scope, modules)
    removed = find_removed_names(scope, Modules(change.base, store, base.graph), modules)
    lost_members = find_lost_members(scope)
    removed += find_removed_members(lost_members, modules)
    finder = NearestFinder(change.head, graph, routes, affected, inventory, symbols)
    placer = AreaPlacer(config.areas, finder, route_changes, modules, change.base_tip)
    areas, unmapped = build_areas(scope, placer, config.areas)
    notes = dict.fromkeys([*affected.notes, *sorted(cuts(change.head))])
    return Impact(
        affected._replace(notes=tuple(notes)),
        graph,
        base.graph,
        inventory,
        routes,
        base.routes,
        route_changes,
        areas,
        unmapped,
        symbols,
        removed,
        lost_members,
        store,
    )
