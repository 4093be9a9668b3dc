"""Divides the files of a suite whose tests share a process into shards, by its map.

Such tests can affect each other. So the files that the change bears on are in every shard, where
each other test still comes after them if it did in the whole suite.
"""

import time
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from reviews.engine.change import Change
from reviews.engine.index.classes import classify
from reviews.runner.recording.ranking import cost_of
from reviews.runner.recording.reach import readers_of
from reviews.runner.recording.shapes import bits_of
from reviews.runner.recording.store import OUTSIDE, SuiteMap
from reviews.runner.results import Case

MIN_SHARD_SECONDS = 4  # each starts the tool again
MAX_SHARE = 0.75  # of the suite's time, for the longest shard
PAUSE_SECONDS = 86_400

Name = tuple[str, str]


class Split:
    def __init__(self, suite: SuiteMap, change: Change, first_group: Collection[str]) -> None:
        self._suite, self._change, summary = suite, change, suite.summary
        self.seconds = summary.seconds
        self._files = {path for path in suite.test_files if suite.has_test_file(path, change.head.files)}
        self._own = self._files - {*first_group}  # each goes to one shard
        names = [test[:2] for test in summary.tests]
        self._known = {name for name in names if name[0] in self._files}
        self._failed = {names[number] for number in bits_of(summary.failed)} & self._known
        self._skipped = {names[number] for number in bits_of(summary.skipped)}
        self._pause = Path(f"{suite.file}-no-shards")

    def left_out(self, most: int) -> list[set[str]]:
        """The files that each shard leaves to the others. Empty if the suite is better run in one."""
        number = min(most, len(self._own), int(self.seconds / MIN_SHARD_SECONDS))
        if number < 2 or self._is_paused() or not self._knows_the_change():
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
        return [self._own - shard for shard in shards] if max(loads) <= costs.total() * MAX_SHARE else []

    def new_failures(self, cases: Iterable[Case]) -> set[Name]:
        return {self._name(case) for case in cases if case.result in ("failed", "flaky")} - self._failed

    def differences(self, cases: Collection[Case]) -> set[Name]:
        """The tests that did not end as they did in the map's run."""

        def having(*results: str) -> set[Name]:
            return {self._name(case) for case in cases if case.result in results}

        return {
            *self.new_failures(cases),
            *having("not_run"),
            *self._known - self._failed - having("passed", "failed", "skipped"),
            *(self._known & having("skipped")) - self._skipped,
            *(name for name in (self._failed & having("passed")) - having("failed") if name[0] in self._own),
        }

    def pause(self) -> None:
        with suppress(OSError):  # then shards are tried again
            self._pause.touch()

    def _is_paused(self) -> bool:
        return self._pause.exists() and time.time() - self._pause.stat().st_mtime < PAUSE_SECONDS

    def _knows_the_change(self) -> bool:
        """A lockfile or a setting may bear on any test."""
        for path in {path for edit in self._change.paths for path in (edit.path, edit.old_path)}:
            readers = readers_of(self._suite, path, is_listed=False)
            is_seen = readers or path.endswith(self._suite.summary.measures) or classify(path) == "docs"
            if readers & OUTSIDE or not is_seen:
                return False
        return True

    def _name(self, case: Case) -> Name:
        """As the map has it: by file alone, or without parameters."""
        return (
            (case.path, "") if (case.path, "") in self._known else (case.path, case.title.partition("[")[0])
        )
