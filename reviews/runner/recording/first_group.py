"""The tests that run first: those that a map says execute the change, and what the graph adds to them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
from reviews.runner.recording.reach import Hit, Place, loaders_of, reach_of
from reviews.runner.recording.shapes import bits_of, union
from reviews.runner.recording.splitting import Split
from reviews.runner.recording.store import OUTSIDE, SuiteMap
from reviews.runner.recording.uses import Uses
from reviews.runner.results import Target

# Shares of a suite's time.
NEARLY_ALL, MOST, FOR_GUESSES, FOR_AN_EARLY_FAILURE = 0.8, 0.5, 0.2, 0.1
BRIEF_MS = 1000  # no group is cut below this


class FirstGroup:
    def __init__(self, analysis: Analysis, maps: Mapping[str, SuiteMap]) -> None:
        self._analysis = analysis
        self._change = without_ignored(analysis.change, analysis.config.ignore)
        self._maps = {name: suite for name, suite in maps.items() if not suite.summary.gaps & OUTSIDE}
        self._reached = {test.path: test for test in analysis.impact.affected.tests}
        self._executing = dict.fromkeys(self._maps, 0)  # by suite: those that execute or read the change
        self._using = dict.fromkeys(self._maps, 0)  # those that use a changed definition directly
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

    def split(self, name: str, files: Collection[str]) -> Split | None:
        """`files` are those of the group's targets, before any was cut."""
        if name not in self._maps or self._change.paths != self._analysis.change.paths:
            return None  # the tests of an ignored path are not in the group
        return Split(
            self._maps[name],
            self._change,
            {*files, *self._reached},
            lambda edit: bool(self._reached_from((edit,))),
        )

    def is_nearly_all(self, name: str) -> bool:
        """Whether so much of the suite executes the change that all of it counts as the first group."""
        suite = self._maps[name]
        return _time_of(suite, self._executing[name]) > max(_time_of(suite) * NEARLY_ALL, BRIEF_MS)

    def ahead_of_the_whole(self, name: str, targets: Sequence[Target]) -> list[Target]:
        """For a suite that runs whole afterwards, so that little of it runs twice on a mere guess.

        Files take turns, since a file's tests tend to notice the same faults.
        """
        suite, files = self._maps[name], self._change.head.files
        numbers: dict[str, dict[str, int]] = {}
        for number, (path, title, *_) in enumerate(suite.summary.tests):
            numbers.setdefault(path, {})[title] = number
        needed = {target.path for target in self._needed()}
        asked = {
            t.path: [numbers[t.path][title] for title in t.titles or numbers[t.path]]
            for t in targets
            if t.path not in needed and suite.has_test_file(t.path, files)
        }
        turns = sorted(
            ((turn + 1) * (place + 1) ** 0.5, number)
            for place, own in enumerate(asked.values())
            for turn, number in enumerate(own)
        )
        total = _time_of(suite)
        if sum(cost_of(suite, number) for _, number in turns) <= max(total * MOST, BRIEF_MS):
            return list(targets)
        is_nearly_all = self.is_nearly_all(name)
        kept = set() if is_nearly_all else set(bits_of(self._executing[name]))
        left = max(total * (FOR_AN_EARLY_FAILURE if is_nearly_all else FOR_GUESSES), BRIEF_MS)
        for _, number in sorted(turns, key=lambda turn: not self._using[name] >> turn[1] & 1):
            if left > 0 and number not in kept:
                left -= cost_of(suite, number)
                kept.add(number)
        titles = {path: [suite.summary.tests[n][1] for n in own if n in kept] for path, own in asked.items()}
        return [
            t._replace(titles=tuple(filter(None, titles[t.path]))) if t.path in titles else t
            for t in targets
            if titles.get(t.path, True)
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
            reach = reach_of(suite, self._change, edit, loading_apart=True)
            self._executing[suite.summary.suite] |= union(hit.tests for hit in reach.hits)
            used, is_all = _uses_of(suite, uses, reach.on_import) if reach.on_import else ([], True)
            hits += reach.hits + used
            if reach.is_unseen or not is_all:
                unseen.append(edit)
        self._using[suite.summary.suite] = uses.direct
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


def _time_of(suite: SuiteMap, tests: int | None = None) -> int:
    numbers = range(1, len(suite.summary.tests)) if tests is None else bits_of(tests)
    return sum(cost_of(suite, number) for number in numbers)


def _uses_of(suite: SuiteMap, uses: Uses, places: Sequence[Place]) -> tuple[list[Hit], bool]:
    """For lines of one file that may act on import. Also says whether the graph has nothing to add."""
    hits, is_all = uses.of(places)
    _, path, line = places[-1]
    if not (loaders := loaders_of(suite, path)):
        # A framework may look for a name that no code mentions.
        return hits, is_all and any(hit.tests for hit in hits)
    hits = [hit._replace(tests=hit.tests & loaders) for hit in hits if hit.tests & loaders]
    if is_all and not hits:  # one is enough to show that it still loads
        return [Hit(path, line, 1 << min(bits_of(loaders), key=lambda n: cost_of(suite, n)))], True
    return hits if is_all else [*hits, Hit(path, line, loaders)], True
