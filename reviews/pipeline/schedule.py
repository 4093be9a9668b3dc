"""Hands tests to their suites, and runs them: those that a change reaches, and then the rest."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from reviews.engine.config.suites import Suite
from reviews.engine.schema import Extent
from reviews.pipeline.progress import Progress
from reviews.runner import status
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.checkouts import WHOLE_SUITE, Checkouts
from reviews.runner.context import RunContext
from reviews.runner.recording.first_group import FirstGroup
from reviews.runner.results import Target
from reviews.runner.suite_run import SuiteRunner
from reviews.runner.suites import Suites
from reviews.runner.totals import Totals

STAGE = "tests"
# With more files than this, those at risk get a run of their own first: most tools pick their own order.
SEPARATE_ABOVE = 12

Plan = dict[str, tuple[Suite, list[Target]]]


def whole(suites: Sequence[Suite]) -> Plan:
    return {suite.name: (suite, [WHOLE_SUITE._replace(because="The whole suite runs")]) for suite in suites}


class Schedule:
    def __init__(
        self, context: RunContext, declared: Sequence[Suite], totals: Totals, progress: Progress
    ) -> None:
        self.context, self.totals, self._progress = context, totals, progress
        self.head, self.base = Suites(context.change.head, declared), Suites(context.change.base, declared)
        self.status = status.Status(context, is_unmerged=bool(totals.missing))
        self.extent: Extent = "chosen"
        self.runners: dict[str, SuiteRunner] = {}
        self._warm: dict[str, SuiteRunner] = {}  # started, and not yet known to be needed
        self._artifacts = ArtifactStore(context)
        self._mapped: Collection[str] = ()  # the suites whose first group a map chose
        self._left: dict[SuiteRunner, list[str]] = {}  # while the tests that are not reached run

    def plan(self, targets: Sequence[Target]) -> Plan:
        targets = [target for target in targets if target.path in self.context.change.head.files]
        suites = self.head.finder.assign([target.path for target in targets])
        plan: Plan = {}
        for target in targets:
            suite = suites[target.path]
            if suite and suite.framework == "command" and not suite.junit:
                target = WHOLE_SUITE._replace(because=target.because)
            if not suite:
                self.totals.without_a_tool.setdefault(target.path, target)
            elif self.extent != "whole" or suite.name in self.head.by_name:
                plan.setdefault(suite.name, (suite, []))[1].append(target)
        return plan

    def run(self, plan: Plan, urgent: Collection[str] = (), group: FirstGroup | None = None) -> None:
        """With a `group`, the plan is the first group."""
        self._mapped = group.suites if group else self._mapped
        first, later, is_through = [], [], bool(group and self._mapped)
        for suite, wanted in plan.values():
            if not (runner := self._runner(suite)):
                continue
            targets = runner.results.claim(wanted)
            if group and suite.name in self._mapped:
                is_all = self._runs_twice(runner) and group.is_nearly_all(suite.name)
                targets = (
                    group.ahead_of_the_whole(suite.name, targets) if self._runs_twice(runner) else targets
                )
                runner.results.first_group = {t.path: t for t in ([WHOLE_SUITE] if is_all else targets)}
                is_through &= not is_all
                first.append((runner, targets))
                continue
            split = sum(target.path in urgent for target in targets) if len(targets) > SEPARATE_ABOVE else 0
            rest = [] if self._is_better_whole(runner, targets) else targets[split:]
            first.append((runner, targets[:split] or rest))
            later.append((runner, rest if split else []))
        for runner, targets in (*first, *later):
            if targets:
                with self.stage():
                    if self.extent != "chosen":
                        self.status.say(status.REACHED_FIRST)
                    self._settle_all_but(runner)
                    runner.run(targets)
                    self._tell_breaks()
        if is_through:
            with self.stage():
                self.status.say(status.after_the_first_group([*self.runners.values()]))

    def run_the_rest(self, group: FirstGroup) -> None:
        runners = filter(None, map(self._runner, filter(self._is_due, self.head.by_name.values())))
        self._left = {
            runner: self.head.files_of(runner.suite) for runner in runners if runner.has_more_to_run
        }
        for runner, files in list(self._left.items()):
            with self.stage():
                self._settle_all_but(runner)
                self._tell_status()
                runner.checkouts.left_out = self.head.left_to_others(runner.suite, self._has_taken)
                split = group.split(runner.suite.name, runner.results.asked)
                runner.run_the_rest(files if runner.suite.tests else [], split)
                runner.close()
                del self._left[runner]
                self._tell_breaks()

    def new_runner(self, suite: Suite) -> SuiteRunner:
        is_chosen = self.extent == "chosen"
        checkouts = Checkouts(self.context, suite, self.base, discovers=not (is_chosen or suite.tests))
        runner = SuiteRunner(checkouts, self._artifacts, self._tell_status, is_chosen)
        runner.results.first_group = {} if suite.name in self._mapped else None
        return runner

    def warm_up(self, suite: Suite) -> None:
        with self.stage():
            self._warm[suite.name] = self.new_runner(suite)
            self._warm[suite.name].warm_up()

    def close(self) -> None:
        for runner in (*self._warm.values(), *self.runners.values()):
            runner.close()

    def runs_here(self, suite: Suite) -> bool:
        return self.context.options.suite_modes.get(suite.name, "run") == "run"

    def waits_for_a_change(self, suite: Suite) -> bool:
        """A detected command's tool may well be missing here, so it waits for a change that bears on it."""
        return suite.framework == "command" and suite not in self.head.finder.declared

    @contextmanager
    def stage(self) -> Iterator[None]:
        started = time.monotonic()
        with self._progress(STAGE) as self.context.log:
            yield
        self.totals.seconds += time.monotonic() - started

    def _runner(self, suite: Suite) -> SuiteRunner | None:
        """None for a suite that is off, or read from CI."""
        if (mode := self.context.options.suite_modes.get(suite.name, "run")) != "run":
            self.totals.elsewhere[suite.name] = suite, mode
            return None
        if suite.name not in self.runners:
            self.runners[suite.name] = runner = self._warm.pop(suite.name, None) or self.new_runner(suite)
            runner.results.first_group = {} if suite.name in self._mapped else None
        return self.runners[suite.name]

    def _is_due(self, suite: Suite) -> bool:
        is_due = suite.name in self.runners or not self.waits_for_a_change(suite)
        if not is_due:
            self.context.note(f"{suite.name} was not run, as the change touches nothing that it tests.")
        return is_due

    def _has_taken(self, suite: Suite, path: str) -> bool:
        runner = self.runners.get(suite.name)
        return not runner or path in runner.results.reported_files

    def _runs_twice(self, runner: SuiteRunner) -> bool:
        return self.extent == "whole" and not runner.checkouts.isolates_files

    def _is_better_whole(self, runner: SuiteRunner, targets: Sequence[Target]) -> bool:
        """Such a suite runs whole afterwards anyway, and most of it twice would gain little."""
        if not self._runs_twice(runner):
            return False
        return len(targets) > max(SEPARATE_ABOVE, len(self.head.files_of(runner.suite)) / 2)

    def _settle_all_but(self, runner: SuiteRunner) -> None:
        """A suite's failures are examined beside its own tests alone."""
        for other in self.runners.values():
            if other is not runner:
                other.settle()
        self._tell_breaks()

    def _tell_status(self) -> None:
        if self._left:
            self._tell_breaks()
            self.status.say(status.while_the_rest_run([*self.runners.values()], self._left))

    def _tell_breaks(self) -> None:
        has_more = self._left or any(not runner.results.is_whole for runner in self.runners.values())
        if has_more and self.extent != "chosen":
            self.status.tell_breaks(self.runners.values(), self.extent)
