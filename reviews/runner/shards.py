"""Runs a whole suite in shards, one on each core. They count only if they end as its last whole run did."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue

import psutil

from reviews.engine.limits import MAX_SHARDS, MB
from reviews.runner.aside import Aside, cores
from reviews.runner.attempt import Attempt
from reviews.runner.checkouts import Checkouts, run_in
from reviews.runner.recording.building import Name
from reviews.runner.recording.splitting import Split
from reviews.runner.recording.traces import Trace
from reviews.runner.results import Case, Target

SHARD_MEMORY_BYTES = 2048 * MB
HAS_OWN_WORKERS = re.compile(r"\s(?:-n ?(?:[2-9]|\d\d|auto|logical)|--numprocesses|--parallel)")
ORDER_MATTERS = (
    "Its tests gave other results in shards than in one run, which counts. For a day it is not split."
)


class _ShardFailed(Exception):
    pass


class Shards:
    def __init__(self, checkouts: Checkouts, split: Split) -> None:
        self._checkouts, self._context, self._split = checkouts, checkouts.context, split
        self.traces: list[Trace] = []
        self.whole_seconds = split.seconds
        self._news: SimpleQueue[list[Case]] = SimpleQueue()
        self._seconds = 0.0
        self._differences: set[Name] = set()

    def run(self, targets: Sequence[Target], on_news: Callable[[list[Case]], None]) -> Attempt | None:
        """None if the suite has to run in one."""
        suite = self._checkouts.suite
        # Our reporter turns Mocha's workers off.
        is_parallel = suite.framework != "mocha" and HAS_OWN_WORKERS.search(suite.command)
        if is_parallel or not self._checkouts.can_run_aside:
            return None
        room = psutil.virtual_memory().available // SHARD_MEMORY_BYTES
        if not (shards := self._split.left_out(min(cores(), room, MAX_SHARDS))):
            return None
        self._checkouts.say("running", targets, f"in {len(shards)} shards")
        try:
            attempts = self._run_all(shards, targets, on_news)
        except _ShardFailed:
            attempts = []
        cases = [case for attempt in attempts for case in attempt.cases]
        self._differences = self._differences or self._split.differences(cases)
        if self._differences or any(attempt.stopped for attempt in attempts):
            self._context.say(f"{suite.name}: not every shard passed, so the suite runs in one")
            return None
        if self._seconds > self.whole_seconds:
            self._split.pause()
        by_name = {case.name: case for case in cases}
        listed = dict.fromkeys(path for attempt in attempts for path in attempt.listed)
        return Attempt([*by_name.values()], listed=tuple(listed))

    def compare_with(self, whole: Attempt) -> None:
        """Whether it was the change or the split that made the shards differ."""
        if not whole.stopped and self._differences - self._split.differences(whole.cases):
            self._split.pause()
            self._context.note(f"{self._checkouts.suite.name}: {ORDER_MATTERS}")

    def _run_all(
        self, shards: Sequence[set[str]], targets: Sequence[Target], on_news: Callable[[list[Case]], None]
    ) -> list[Attempt]:
        def look() -> None:
            self._context.check_cancelled()
            while not self._news.empty():
                cases = self._news.get()
                if failures := self._split.failures(cases):
                    self._differences = failures
                    raise _ShardFailed
                on_news(cases)

        with ExitStack() as stack:
            asides = [Aside(partial(self._run_one, left_out, targets)) for left_out in shards]
            for aside in asides:
                stack.callback(aside.cancel)
            return [aside.result(self._checkouts.log, lambda line: None, look) for aside in asides]

    def _run_one(self, left_out: set[str], targets: Sequence[Target]) -> Attempt:
        self._checkouts.log.add("--- a shard ---")
        with self._checkouts.new("head") as side:
            side.left_out = {*side.left_out, *left_out}
            side.on_news, side.tracing = self._news.put, self._context.tracing
            attempt = run_in(side, [target for target in targets if target.path not in left_out])
        self.traces.extend(side.traces)
        self._seconds = max(self._seconds, side.seconds)
        return attempt
