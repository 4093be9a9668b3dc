"""Corrects the graph's answer to `affected` by the maps. A test leaves it only if its record still holds."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.records import Affected, SelectedTest
from reviews.engine.selection.choice import CHANGED, FALLBACK, OWNER_MAP
from reviews.engine.selection.fallback import NO_KNOWN_TEST
from reviews.runner.recording.ranking import closeness_by, rank
from reviews.runner.recording.reach import Hit, outdated_tests, reach_of
from reviews.runner.recording.shapes import bits_of
from reviews.runner.recording.store import OUTSIDE, SuiteMap

RECORDED = 0.98  # the confidence in a test that was seen to execute or read the change
STEP = "recorded run"  # in `via`
TOO_OLD = "The map of {} is too old to leave a test out. `localdost review --run-tests` records it again."


def with_maps(
    change: Change, maps: Iterable[SuiteMap], head: CommitIndex, select: Callable[[Change], Affected]
) -> Affected:
    """`select` gives the graph's answer for a change, or for a part of it."""
    by_graph = cache(lambda edits: select(change._replace(paths=edits)))
    affected = by_graph(change.paths)
    reached = {test.path: test for test in affected.tests}
    recorded: dict[str, SelectedTest] = {}
    kept: dict[str, SelectedTest] = {}
    known: set[str] = set()
    notes = []
    for suite in maps:
        hits, unseen = _reach(suite, change)
        for test in _recorded(suite, hits, reached, change):
            recorded.setdefault(test.path, test)
        doubts = suite.summary.gaps | suite.summary.failed | suite.summary.skipped
        if len(unseen) < len(change.paths) and not doubts & OUTSIDE:
            doubts |= outdated_tests(suite, change, lambda path: _is_only_a_test(path, head))
            notes += [TOO_OLD.format(suite.summary.suite)] if doubts & OUTSIDE else []
        if doubts & OUTSIDE:
            in_doubt = suite.test_files
        else:
            in_doubt = {suite.summary.tests[number][0] for number in bits_of(doubts)}
            kept |= {
                t.path: t for t in (by_graph(unseen).tests if unseen else ()) if t.path in suite.test_files
            }
        kept |= {path: reached[path] for path in in_doubt & reached.keys() if path not in kept}
        known |= {path for path in reached if suite.has_test_file(path, change.head.files)}
    kept |= {
        path: test for path, test in reached.items() if path not in known or test.confidence >= OWNER_MAP
    }
    edited = {path: test for path, test in kept.items() if test.confidence == CHANGED}
    others = [test for path, test in kept.items() if path not in recorded and path not in edited]
    others.sort(key=lambda test: (-test.confidence, len(test.via), test.path))
    has_fallback = any(test.confidence == FALLBACK for test in others)
    notes += [note for note in affected.notes if has_fallback or not note.startswith(NO_KNOWN_TEST)]
    return affected._replace(tests=(*(edited | recorded | edited).values(), *others), notes=tuple(notes))


def _reach(suite: SuiteMap, change: Change) -> tuple[list[Hit], tuple[ChangedPath, ...]]:
    hits, unseen = [], []
    for edit in change.paths:
        reach = reach_of(suite, change, edit)
        hits += reach.hits
        if reach.is_unseen or reach.on_import or not reach.hits:
            unseen.append(edit)
    return hits, tuple(unseen)


def _recorded(
    suite: SuiteMap, hits: list[Hit], reached: dict[str, SelectedTest], change: Change
) -> Iterator[SelectedTest]:
    for number, hit in rank(suite, hits, closeness_by(reached)):
        if (path := suite.summary.tests[number][0]) in change.head.files:
            reason = f"executes line {hit.line}" if hit.line else "reads it"
            yield SelectedTest(path, (hit.path, STEP, path), RECORDED, reason)


def _is_only_a_test(path: str, head: CommitIndex) -> bool:
    return path in head.tests and head.tests[path].is_spec and not head.graph.importers(path)
