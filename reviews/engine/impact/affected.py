"""The files, routes and tests that a change reaches."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from reviews.engine.change import Change
from reviews.engine.globs import glob_matcher
from reviews.engine.impact.graph import Graph
from reviews.engine.impact.links.tree import name_of
from reviews.engine.impact.records import Affected
from reviews.engine.impact.selection import names, visits
from reviews.engine.impact.selection.choice import CHANGED, IMPORTS, IN_DOUBT, OWNER_MAP, Choice
from reviews.engine.impact.selection.notes import notes_on
from reviews.engine.impact.selection.reach import doubtful_files, reach_files
from reviews.engine.impact.selection.suites import choose_suites
from reviews.engine.impact.selection.walk import Walk
from reviews.engine.impact.selection.walk import chain_to as chain_to
from reviews.engine.impact.survey import survey
from reviews.engine.ports import FactStore

HUB_IMPORTERS = 40


class OwnedArea(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def paths(self) -> Sequence[str]: ...
    @property
    def specs(self) -> Sequence[str]: ...


def find_affected(
    change: Change, store: FactStore, areas: Iterable[OwnedArea] = (), ignore: Iterable[str] = ()
) -> Affected:
    is_ignored = glob_matcher(ignore)
    kept = (
        changed for changed in change.paths if not (is_ignored(changed.path) and is_ignored(changed.old_path))
    )
    change = change._replace(paths=tuple(kept))
    if not change.paths:
        return Affected((), (), {}, (), ())
    changed = [changed.path for changed in change.paths]
    head = survey(change.head, store)
    graph = head.graph

    walk = reach_files(change, store, graph)
    lost = visits.lost_routes(change, head)
    visits.add_users_of_names(walk, lost, graph)
    routes = visits.reached_routes(head.routes, walk)

    choice = Choice(head.inventory, names.other_specs(change.head.files))
    _choose_importers(choice, walk, graph)
    _choose_owned(choice, changed, areas)
    names.choose_neighbours(choice, changed)
    names.choose_by_text(choice, change.head, [path for path in changed if not graph.clauses(path)])
    visits.choose_visitors(choice, head, routes, lost)
    choose_suites(choice, walk, graph, change.head.files)

    hubs = tuple(path for path in changed if len(graph.clauses(path)) > HUB_IMPORTERS)
    return Affected(choice.ranked(), (*routes, *lost), walk.files, hubs, notes_on(graph, changed))


def _choose_importers(choice: Choice, walk: Walk, graph: Graph) -> None:
    for path, source in walk.files.items():
        if not source:
            choice.offer(path, (path,), CHANGED, "changed")
            # Some runners check types, and a mock needs its module to exist.
            for importer in graph.importers(path):
                choice.offer(importer, (path,), IMPORTS, "imports it")
        elif path in choice.specs:
            reason = f"reaches it through {name_of(source)}" if walk.files[source] else "imports it"
            choice.offer(path, walk.chain(path), IMPORTS, reason)
    doubts = doubtful_files(walk, graph)
    for path, source in doubts.files.items():
        if source and path in choice.specs:
            chain = doubts.chain(path)
            choice.offer(
                path, chain, IN_DOUBT, f"may reach it: the imports of {name_of(chain[1])} are not all known"
            )


def _choose_owned(choice: Choice, changed: list[str], areas: Iterable[OwnedArea]) -> None:
    for area in areas:
        if area.specs and (cause := next(filter(glob_matcher(area.paths), changed), None)):
            for spec in filter(glob_matcher(area.specs), choice.specs):
                choice.offer(spec, (cause,), OWNER_MAP, f"is listed for the area {area.name}")
