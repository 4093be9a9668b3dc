"""The files, routes and tests that a change reaches."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from reviews.engine.change import Change
from reviews.engine.cuts import cuts
from reviews.engine.globs import glob_matcher
from reviews.engine.index.classes import specs_outside_inventory
from reviews.engine.index.commit import CommitIndex, index_of
from reviews.engine.index.graph import Graph
from reviews.engine.index.records import Affected, ReachedRoute, SelectedTest
from reviews.engine.index.walk import breadth_first, chain_to
from reviews.engine.paths import name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection import browser, names, visits
from reviews.engine.selection.choice import CHANGED, IMPORTS, IN_DOUBT, OWNER_MAP, Selection
from reviews.engine.selection.notes import notes_on
from reviews.engine.selection.reach import ReachedFiles, doubtful_files, reach_files
from reviews.engine.selection.suites import choose_suites
from reviews.engine.selection.texts import choose_by_locators

HUB_IMPORTERS = 40
# A selection above both of these is worth narrowing from files to definitions.
MANY_TESTS = 5
LARGE_SHARE = 0.25


class OwnedArea(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def paths(self) -> Sequence[str]: ...
    @property
    def specs(self) -> Sequence[str]: ...


def find_affected(
    change: Change, store: FactStore, areas: Sequence[OwnedArea] = (), ignore: Iterable[str] = ()
) -> Affected:
    change = without_ignored(change, ignore)
    if not change.paths:
        return Affected((), (), {}, (), ())
    changed = [edit.path for edit in change.paths]
    head = index_of(change.head, store)
    graph = head.graph

    lost = visits.lost_routes(change, head)
    walk = reach_files(change, head, lost)
    visitors = visits.RouteVisits(head, lost)
    selection, files, routes = _follow_code(change, head, walk, visitors)

    files, pages = browser.pages_loading(walk, files, head)
    visitors.choose(selection, pages, selection.in_browser)
    routes = list({reached.route: reached for reached in (*pages, *routes)}.values())
    choose_by_locators(selection, change, head)
    browser.choose_in_doubt(selection, dict.fromkeys(changed, "") | files, [*routes, *lost], visitors, head)

    _choose_owned(selection, changed, areas)
    _choose_in_doubt(selection, doubtful_files(changed, graph))
    names.choose_neighbours(selection, changed)
    names.choose_by_text(selection, change.head, [path for path in changed if not graph.clauses(path)])
    names.choose_for_unnamed_templates(selection, change, store)

    hubs = tuple(path for path in changed if len(graph.outside_importers(path)) > HUB_IMPORTERS)
    notes = (*notes_on(graph, changed), *sorted(cuts(change.head)))
    return Affected(selection.ranked(), (*routes, *lost), files, hubs, notes)


def without_ignored(change: Change, ignore: Iterable[str]) -> Change:
    is_ignored = glob_matcher(ignore)
    kept = (edit for edit in change.paths if not (is_ignored(edit.path) and is_ignored(edit.old_path)))
    return change._replace(paths=tuple(kept))


def reached_by_tests(tests: Iterable[SelectedTest], affected: Affected, graph: Graph) -> set[str]:
    """A selected test shows one way to the change; it also runs all else that lies below that way."""
    reached = {step for test in tests for step in (test.path, *test.via)}
    reached.update(
        path for each in affected.routes if each.route.label in reached for path in each.route.handlers
    )
    starts = reached & affected.files.keys()
    return reached.union(breadth_first(starts, lambda path: affected.files.keys() & graph.imports(path)))


def _follow_code(
    change: Change, head: CommitIndex, walk: ReachedFiles, visitors: visits.RouteVisits
) -> tuple[Selection, dict[str, str], list[ReachedRoute]]:
    """The tests that run the changed code: by files, or by definitions where files select too many."""
    other_specs = specs_outside_inventory(change.head.files)

    def choose(files: dict[str, str], routes: list[ReachedRoute]) -> Selection:
        selection = Selection(head.tests, other_specs)
        _choose_importers(selection, files)
        visitors.choose(selection, routes, selection.specs)
        visitors.choose_redirected(selection, routes)
        choose_suites(selection, files, change, head.store)
        return selection

    routes = visits.reached_routes(head.routes, walk.files)
    selection = choose(walk.files, routes)
    if _is_worth_narrowing(selection):
        from reviews.engine.selection.narrow import NarrowWalk

        narrow = NarrowWalk(change, head.store, head.graph, walk, selection.specs)
        if narrow.finish(head.routes):
            served = visits.reached_routes(head.routes, narrow.files, narrow.serves)
            narrowed = choose(narrow.files, served)
            # When no test seems to run the edited definitions, the finer view has proved nothing.
            if any(test.confidence < CHANGED for test in narrowed.ranked()):
                return narrowed, narrow.files, served
    # Some runners check types, and a mock needs its module to exist.
    for changed in change.paths:
        for importer in head.graph.importers(changed.path):
            selection.offer(importer, (changed.path,), IMPORTS, "uses it")
    return selection, walk.files, routes


def _is_worth_narrowing(selection: Selection) -> bool:
    """A schema or a manifest has no definitions to narrow by, so what it leads to would be chosen again."""
    coarse = sum(
        test.via[0].endswith((".prisma", "migration.sql", "package.json")) for test in selection.ranked()
    )
    return len(selection) > max(MANY_TESTS, len(selection.specs) * LARGE_SHARE, 2 * coarse)


def _choose_importers(selection: Selection, files: dict[str, str]) -> None:
    for path, source in files.items():
        if not source:
            selection.offer(path, (path,), CHANGED, "changed")
        elif path in selection.specs:
            reason = f"reaches it through {name_of(source)}" if files[source] else "uses it"
            selection.offer(path, chain_to(path, files), IMPORTS, reason)


def _choose_in_doubt(selection: Selection, doubts: dict[str, str]) -> None:
    for path, source in doubts.items():
        if source and path in selection.specs:
            chain = chain_to(path, doubts)
            reason = f"may reach it: the imports of {name_of(chain[1])} are not all known"
            selection.offer(path, chain, IN_DOUBT, reason)


def _choose_owned(selection: Selection, changed: list[str], areas: Iterable[OwnedArea]) -> None:
    for area in areas:
        if area.specs and (cause := next(filter(glob_matcher(area.paths), changed), None)):
            for spec in filter(glob_matcher(area.specs), selection.specs):
                selection.offer(spec, (cause,), OWNER_MAP, f"is listed for the area {area.name}")
