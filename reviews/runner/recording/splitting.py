"""Divides the files of a suite whose tests share a process into shards, by its map.

Such tests can affect each other. So the files that the change bears on are in every shard, where
each other test still comes after them if it did in the whole suite.
"""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from reviews.engine.change import Change, ChangedPath
from reviews.engine.index.classes import classify
from reviews.runner.recording.building import Name
from reviews.runner.recording.ranking import cost_of
from reviews.runner.recording.reach import reach_of, readers_of
from reviews.runner.recording.shapes import bits_of, union
from reviews.runner.recording.store import OUTSIDE, SuiteMap
from reviews.runner.results import Case

MIN_SHARD_SECONDS = 4  # each starts the tool again
MAX_SHARE = 0.75  # of the suite's time, for the longest shard
PAUSE_SECONDS = 86_400


class Split:
    def __init__(
        self,
        suite: SuiteMap,
        change: Change,
        reached: Collection[str],
        has_tests: Callable[[ChangedPath], bool],
    ) -> None:
        """`reached` and `has_tests` say what the graph and the first group tie to the change."""
        self._suite, self._change, self._has_tests = suite, change, has_tests
        self.seconds = suite.summary.seconds
        files = {path for path in suite.test_files if suite.has_test_file(path, change.head.files)}
        names = [test[:2] for test in suite.summary.tests]
        # A result that is worked out once is recorded for one test, though others get it too.
        records = filter(None, (suite.record(edit.old_path) for edit in change.paths))
        users = union(tests for record in records for tests in {*record.tests, record.readers})
        self._own = files - {*reached, *(names[number][0] for number in bits_of(users))}  # one shard each
        self._known = {name for name in names if name[0] in files}
        self._skipped = {names[number] for number in bits_of(suite.summary.skipped)}
        self._pause = Path(f"{suite.file}-no-shards")

    def left_out(self, most: int) -> list[set[str]]:
        """The files that each shard leaves to the others. Empty if the suite is better run in one."""
        number = min(most, len(self._own), int(self.seconds / MIN_SHARD_SECONDS))
        if number < 2 or self._suite.summary.failed or self._is_paused():
            return []
        costs = Counter[str]()
        for index, (path, *_) in enumerate(self._suite.summary.tests[1:], 1):
            costs[path] += cost_of(self._suite, index)
        shards: list[set[str]] = [set() for _ in range(number)]
        loads = [costs.total() - sum(costs[path] for path in self._own)] * number
        for path, cost in costs.most_common():
            if path in self._own:
                lightest = loads.index(min(loads))
                shards[lightest].add(path)
                loads[lightest] += cost
        if max(loads) > costs.total() * MAX_SHARE or not all(
            map(self._is_in_every_shard, self._change.paths)
        ):
            return []
        return [self._own - shard for shard in shards]

    def failures(self, cases: Iterable[Case]) -> set[Name]:
        return {self._name(case) for case in cases if case.result in ("failed", "flaky")}

    def differences(self, cases: Collection[Case]) -> set[Name]:
        """The tests that did not end as they did in the map's run."""

        def having(*results: str) -> set[Name]:
            return {self._name(case) for case in cases if case.result in results}

        return {
            *self.failures(cases),
            *having("not_run"),
            *self._known - having("passed", "skipped"),
            *(self._known & having("skipped")) - self._skipped,
        }

    def pause(self) -> None:
        with suppress(OSError):  # then shards are tried again
            self._pause.touch()

    def _is_paused(self) -> bool:
        return self._pause.exists() and time.time() - self._pause.stat().st_mtime < PAUSE_SECONDS

    def _is_in_every_shard(self, edit: ChangedPath) -> bool:
        """A lockfile, a setting or a module that is loaded by name may bear on any test."""
        suite = self._suite
        readers = readers_of(suite, edit.path, edit.old_path, is_listed=False)
        if readers & OUTSIDE:
            return False
        if not edit.path.endswith(suite.summary.measures):
            return bool(readers) or classify(edit.path) == "docs"
        reach = reach_of(suite, self._change, edit)
        return not (reach.on_import or reach.is_unseen) or self._has_tests(edit)

    def _name(self, case: Case) -> Name:
        """As the map has it: by file alone, or without parameters."""
        return (
            (case.path, "") if (case.path, "") in self._known else (case.path, case.title.partition("[")[0])
        )
