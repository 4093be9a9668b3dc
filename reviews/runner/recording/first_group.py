"""The tests that run first: those that a map says execute the change, and what the graph adds to them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from reviews.engine.analysis import Analysis
from reviews.engine.change import ChangedPath
from reviews.engine.index.records import SelectedTest
from reviews.engine.selection.affected import find_affected, without_ignored
from reviews.engine.selection.choice import OWNER_MAP
from reviews.repos.facts_cache import open_facts
from reviews.runner import selection
from reviews.runner.recording.executing import as_targets, with_reasons
from reviews.runner.recording.ranking import closeness_by, cost_of, rank
from reviews.runner.recording.reach import reach_of
from reviews.runner.recording.shapes import bits_of
from reviews.runner.recording.store import OUTSIDE, SuiteMap
from reviews.runner.recording.uses import Uses
from reviews.runner.results import Target

# A group that takes more than the first share of its suite's time is cut to the second, unless it is brief.
MOST_OF_A_SUITE, SHARE_OF_A_SUITE, BRIEF_MS = 0.5, 0.1, 1000


class FirstGroup:
    def __init__(self, analysis: Analysis, maps: Mapping[str, SuiteMap]) -> None:
        self._analysis = analysis
        self._change = without_ignored(analysis.change, analysis.config.ignore)
        self._maps = {name: suite for name, suite in maps.items() if not suite.summary.gaps & OUTSIDE}
        self._reached = {test.path: test for test in analysis.impact.affected.tests}
        self._reached_from = cache(self._walk_from)

    @property
    def suites(self) -> set[str]:
        """Those for which a map chooses."""
        return set(self._maps)

    def targets(self) -> list[Target]:
        known = {
            path
            for suite in self._maps.values()
            for path in self._reached
            if suite.has_test_file(path, self._change.head.files)
        }
        return selection.union(
            self._needed(),
            *map(self._of_suite, self._maps.values()),
            selection.through_the_graph(
                test
                for test in self._reached.values()
                if test.path not in known or test.confidence >= OWNER_MAP
            ),
        )

    def likeliest(self, name: str, targets: Sequence[Target]) -> list[Target]:
        """For a suite that runs whole afterwards, so that most of it need not run twice.

        Files take turns, since a file's tests tend to notice the same faults.
        """
        suite = self._maps[name]
        costs: dict[str, dict[str, int]] = {}
        for number, (path, title, *_) in enumerate(suite.summary.tests[1:], 1):
            costs.setdefault(path, {})[title] = cost_of(suite, number)
        total = sum(sum(own.values()) for own in costs.values())
        asked = {t.path: t.titles or costs[t.path] for t in targets if t.path in costs}
        spent = sum(costs[path].get(title, 0) for path, titles in asked.items() for title in titles)
        if spent <= max(total * MOST_OF_A_SUITE, BRIEF_MS):
            return list(targets)
        needed = {target.path for target in self._needed()} | {
            t.path for t in targets if not suite.has_test_file(t.path, self._change.head.files)
        }
        turns = [
            ((turn + 1) * (place + 1) ** 0.5, path, title)
            for place, (path, titles) in enumerate(asked.items())
            for turn, title in enumerate(titles)
            if path not in needed
        ]
        kept: dict[str, list[str]] = {}
        left = max(total * SHARE_OF_A_SUITE, BRIEF_MS)
        for _, path, title in sorted(turns):
            if left > 0:
                left -= costs[path].get(title, 0)
                kept.setdefault(path, []).append(title)
        return [
            target
            if target.path in needed
            else target._replace(titles=tuple(filter(None, kept[target.path])))
            for target in targets
            if target.path in needed or target.path in kept
        ]

    def _needed(self) -> list[Target]:
        analysis = self._analysis
        return selection.union(
            selection.at_risk(analysis, analysis.tests_at_risk), selection.edited(analysis)
        )

    def _of_suite(self, suite: SuiteMap) -> list[Target]:
        head, hits, unseen = self._change.head, [], []
        uses = Uses(suite, head, self._analysis.impact.affected.files)
        for edit in self._change.paths:
            reach = reach_of(suite, self._change, edit)
            used, is_all = uses.of(reach.on_import) if reach.on_import else ([], True)
            hits += reach.hits + used
            if reach.is_unseen or not is_all:
                unseen.append(edit)
        ranked = with_reasons(rank(suite, hits, closeness_by(self._reached)))
        by_graph = self._reached_from(self._change.paths if suite.summary.gaps & OUTSIDE else tuple(unseen))
        return selection.union(
            as_targets(suite, dict([*ranked, *self._with_gaps(suite), *ranked]).items(), head),
            selection.through_the_graph(test for test in by_graph if test.path in suite.test_files),
        )

    def _with_gaps(self, suite: SuiteMap) -> Iterator[tuple[int, str]]:
        for number in bits_of(suite.summary.gaps):
            if test := self._reached.get(suite.summary.tests[number][0]):
                yield number, selection.through_the_graph([test])[0].because

    def _walk_from(self, edits: tuple[ChangedPath, ...]) -> Sequence[SelectedTest]:
        if len(edits) == len(self._change.paths):
            return self._analysis.impact.affected.tests
        if not edits:
            return ()
        with open_facts() as facts:
            return find_affected(self._change._replace(paths=edits), facts, self._analysis.config.areas).tests
