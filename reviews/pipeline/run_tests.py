"""The step that runs a change's tests, for the command line and for the worker."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Self

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.suites import Suite
from reviews.engine.doubts import items_for
from reviews.engine.evidence import TestResults
from reviews.engine.schema import Extent, QaReview, TestRun
from reviews.engine.silenced.claims import Silenced, claims_about
from reviews.engine.wording import listing
from reviews.pipeline.progress import Progress, silent
from reviews.repos.git import GitError
from reviews.repos.merging import Conflict, as_merged
from reviews.repos.ranges import git_of
from reviews.runner import selection, status
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.checkouts import WHOLE_SUITE, Checkouts
from reviews.runner.context import RunContext, Tracing
from reviews.runner.options import RunOptions
from reviews.runner.recording.executed import executed_lines
from reviews.runner.results import Target
from reviews.runner.silenced.find import SilencedTests
from reviews.runner.suite_run import SuiteRunner
from reviews.runner.suites import Suites, language_of
from reviews.runner.totals import Totals

__all__ = ["RunOptions", "Target", "TestRunner"]

STAGE = "tests"
# With more files than this, those at risk get a run of their own first: most tools pick their own order.
SEPARATE_ABOVE = 12

Plan = dict[str, tuple[Suite, list[Target]]]


class TestRunner:
    """One test run. Leaving the `with` block ends every process and removes every checkout."""

    __test__ = False

    def __init__(
        self,
        change: Change,
        config: ReviewConfig,
        options: RunOptions,
        progress: Progress = silent,
        cancel: threading.Event | None = None,
    ) -> None:
        """Setting `cancel` gives a result that says so. Raising from `progress` raises to the caller."""
        self.on_status: Callable[[str], None] = lambda sentence: None
        self.on_break: Callable[[TestRun], None] = lambda results: None  # gets the results so far
        self._stack = ExitStack()
        self._totals = Totals()
        merged = self._merged(change)
        self._is_unmerged = bool(self._totals.missing)
        self._context = RunContext(merged, git_of(merged), options, cancel=cancel)
        self._context.cited = change.head
        self._config, self._progress = config, progress
        self._head, self._base = Suites(merged.head, config.suites), Suites(merged.base, config.suites)
        self._artifacts = ArtifactStore(self._context)
        self._runners: dict[str, SuiteRunner] = {}
        self._extent: Extent = "chosen"
        self._analysis: Analysis | None = None
        self._background = ThreadPoolExecutor(1)
        self._first_batch: Future[None] | None = None
        self._closing = threading.Event()
        self._context.cancel_signals.append(self._closing)
        self._left: dict[SuiteRunner, list[str]] = {}  # while the tests that are not reached run
        self._status = ""
        self._breaks_told = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._background.shutdown()
        with self._stack:
            for runner in self._runners.values():
                runner.close()

    def start(self, analysis: Analysis) -> None:
        """Runs the reached tests, and then the others, in the background. Callbacks come from that thread."""
        self._analysis = analysis
        self._context.tracing = Tracing([file.path for file in analysis.scope.files])
        self._extent = "reached" if self._context.options.only_reached else "whole"
        plan = self._plan(
            selection.reached(analysis) if self._extent == "whole" else selection.first_batch(analysis)
        )
        for file in analysis.scope.behavioural_files:
            whole = WHOLE_SUITE._replace(because=f"{file.path} is in its folder")
            for suite in self._head.commands_for(file.path):
                if self._extent == "reached" or not suite.junit:
                    plan.setdefault(suite.name, (suite, [whole]))
        urgent = {target.path for target in selection.at_risk(analysis, analysis.tests_at_risk)}
        self._first_batch = self._background.submit(self._run_all, plan, urgent)

    def finish(self, review: QaReview) -> TestResults:
        """Waits for what has started, and then looks for tests that the change silences."""
        assert self._analysis, "start() comes first"
        assert self._first_batch
        self._first_batch.result()
        if self._extent == "reached":
            plan = self._plan(selection.second_batch(self._analysis, review))
            if review.regression_scope.level == "full":
                plan |= self._whole([s for s in self._head.finder.declared if s.framework == "command"])
            self._run_planned(plan)
        risks, items = claims_about([*self._silenced(self._analysis)], self._analysis.scope, review)
        self._list_files_without_a_tool(self._analysis)
        if self._extent == "reached":
            self._totals.all_files = self._count_files()
        run = self._result(expects_tests=review.behaviour_changed)
        records = [runner.record for runner in self._runners.values()]
        run = run.model_copy(
            update={"executed": executed_lines(self._context, self._analysis.scope, records)}
        )
        return TestResults(run=run, risks=risks, what_to_test=[*items_for(run.cases, review), *items])

    def run(self, targets: Sequence[Target]) -> TestRun:
        """Only these files, or these titles in them."""
        targets = [target._replace(because=target.because or "Someone asked for it") for target in targets]
        files = self._context.change.head.files
        self._totals.without_a_tool |= {target.path: target for target in targets if target.path not in files}
        self._run_planned(self._plan(targets))
        return self._result(expects_tests=True)

    def run_everything(self) -> TestRun:
        """To try a setup, so every test counts as asked for."""
        self._run_planned(self._whole([*self._head.by_name.values()]))
        return self._result(expects_tests=True)

    def _merged(self, change: Change) -> Change:
        tip = change.base_tip.commit[:7]
        try:
            merged = self._stack.enter_context(as_merged(change)) if change.paths else change
        except (Conflict, GitError) as error:
            problem = (
                f"It conflicts with the base ({tip}) in {listing(error.paths)}. Merge or rebase it."
                if isinstance(error, Conflict)
                else f"It could not be merged with the base ({tip}): {str(error).rstrip('.')}."
            )
            self._totals.missing.append(f"What would be merged was not tested. {problem}")
            return change
        self._totals.merged_with = None if merged is change else change.base_tip.commit
        return merged

    def _whole(self, suites: Sequence[Suite]) -> Plan:
        return {
            suite.name: (suite, [WHOLE_SUITE._replace(because="The whole suite runs")]) for suite in suites
        }

    def _plan(self, targets: Sequence[Target]) -> Plan:
        targets = [target for target in targets if target.path in self._context.change.head.files]
        suites = self._head.finder.assign([target.path for target in targets])
        plan: Plan = {}
        for target in targets:
            suite = suites[target.path]
            if suite and suite.framework == "command" and not suite.junit:
                target = WHOLE_SUITE._replace(because=target.because)
            if not suite:
                self._totals.without_a_tool.setdefault(target.path, target)
            elif self._extent != "whole" or suite.name in self._head.by_name:
                plan.setdefault(suite.name, (suite, []))[1].append(target)
        return plan

    def _runner(self, suite: Suite) -> SuiteRunner | None:
        """None for a suite that is off, or read from CI."""
        if (mode := self._context.options.suite_modes.get(suite.name, "run")) != "run":
            self._totals.elsewhere[suite.name] = suite, mode
            return None
        if suite.name not in self._runners:
            self._runners[suite.name] = self._new_runner(suite)
        return self._runners[suite.name]

    def _new_runner(self, suite: Suite) -> SuiteRunner:
        is_chosen, on_base = self._extent == "chosen", self._base.by_name.get(suite.name, suite)
        checkouts = Checkouts(self._context, suite, on_base, discovers=not (is_chosen or suite.tests))
        return SuiteRunner(checkouts, self._artifacts, self._tell_status, is_chosen)

    @contextmanager
    def _stage(self) -> Iterator[None]:
        started = time.monotonic()
        with self._progress(STAGE) as self._context.log:
            yield
        self._totals.seconds += time.monotonic() - started

    def _run_all(self, plan: Plan, urgent: Collection[str]) -> None:
        self._run_planned(plan, urgent)
        if self._extent != "whole" or not self._context.change.paths:
            return
        runners = filter(None, map(self._runner, filter(self._is_due, self._head.by_name.values())))
        self._left = {
            runner: self._head.files_of(runner.suite) for runner in runners if runner.has_more_to_run
        }
        for runner, files in list(self._left.items()):
            with self._stage():
                self._tell_status()
                runner.checkouts.left_out = self._head.left_to_others(runner.suite, self._has_taken)
                runner.run_the_rest(files if runner.suite.tests else [])
                runner.close()
                del self._left[runner]
                self._tell_breaks()

    def _is_due(self, suite: Suite) -> bool:
        """A detected command's tool may well be missing here, so it waits for a change that bears on it."""
        is_due = (
            suite.framework != "command" or suite in self._head.finder.declared or suite.name in self._runners
        )
        if not is_due:
            self._context.note(f"{suite.name} was not run, as the change touches nothing that it tests.")
        return is_due

    def _has_taken(self, suite: Suite, path: str) -> bool:
        runner = self._runners.get(suite.name)
        return not runner or path in runner.results.reported_files

    def _run_planned(self, plan: Plan, urgent: Collection[str] = ()) -> None:
        first, later = [], []
        for suite, wanted in plan.values():
            if runner := self._runner(suite):
                targets = runner.results.claim(wanted)
                split = (
                    sum(target.path in urgent for target in targets) if len(targets) > SEPARATE_ABOVE else 0
                )
                rest = [] if self._is_better_whole(runner, targets) else targets[split:]
                first.append((runner, targets[:split] or rest))
                later.append((runner, rest if split else []))
        for runner, targets in (*first, *later):
            if targets:
                with self._stage():
                    self._say(status.REACHED_FIRST if self._extent != "chosen" else "")
                    runner.run(targets)
                    self._tell_breaks()

    def _is_better_whole(self, runner: SuiteRunner, targets: Sequence[Target]) -> bool:
        """Such a suite runs whole afterwards anyway, and most of it twice would gain little."""
        if self._extent != "whole" or runner.checkouts.isolates_files:
            return False
        return len(targets) > max(SEPARATE_ABOVE, len(self._head.files_of(runner.suite)) / 2)

    def _tell_status(self) -> None:
        if self._left:
            self._say(status.while_the_rest_run([*self._runners.values()], self._left))

    def _say(self, sentence: str) -> None:
        if sentence and sentence != self._status:
            self._status = sentence
            sentence = f"{status.HEAD_ALONE}. {sentence}" if self._is_unmerged else sentence
            self.on_status(sentence)
            self._context.say(sentence)

    def _tell_breaks(self) -> None:
        cases = [case for runner in self._runners.values() for case in runner.results.cases.values()]
        breaks = sum(case.cause == "change" for case in cases)
        has_more = any(not runner.results.is_whole for runner in self._runners.values()) or self._left
        if breaks > self._breaks_told and has_more and self._extent != "chosen":
            self._breaks_told = breaks
            sandbox = self._context.sandbox_name
            self.on_break(
                TestRun(status="complete", sandbox=sandbox, extent=self._extent, under_way=True, cases=cases)
            )

    def _silenced(self, analysis: Analysis) -> Iterator[Silenced]:
        results = [case for runner in self._runners.values() for case in runner.results.cases.values()]
        changed = {changed.old_path for changed in self._context.change.paths}
        for name, suite in self._base.by_name.items():
            files, runner = self._base.files_of(suite), self._runners.get(name)
            if suite.framework == "command" and not suite.junit:  # it names no test
                continue
            if self._context.options.suite_modes.get(name, "run") != "run" or (
                runner and runner.results.stopped
            ):
                continue
            if not runner:  # the head has no test of this suite left, or none that is reached
                runner = self._new_runner(suite)
                runner.results.is_whole = self._extent == "whole" and bool(changed)
            finder = SilencedTests(runner, analysis, files, results)
            with self._stage(), runner.working():
                if suspects := finder.suspects():
                    self._say(status.while_silenced_tests_run([*self._runners.values()]))
                    yield from finder.find(suspects)
            cancelled = [cut.detail] if (cut := runner.results.stopped) and name not in self._runners else []
            self._totals.missing += [f"{name}: {sentence}" for sentence in (*finder.missing, *cancelled)]

    def _list_files_without_a_tool(self, analysis: Analysis) -> None:
        """They hold the verdict up if the change is in their language, and no other test of it ran."""
        if self._extent != "whole" or not self._context.change.paths:
            return
        tested = {
            language_of(path) for runner in self._runners.values() for path in runner.results.reported_files
        }
        changed = {language_of(file.path) for file in analysis.scope.behavioural_files} - tested
        for path in self._head.without_a_tool:
            if language_of(path) in changed:
                self._totals.without_a_tool.setdefault(
                    path, Target(path, because="The change is in its language")
                )
            elif path not in self._totals.without_a_tool:
                self._totals.unreached_without_a_tool.append(path)

    def _count_files(self) -> int:
        total = len(self._head.without_a_tool)
        for name, suite in self._head.by_name.items():
            runner = self._runners.get(name)
            if runner and runner.results.listed is None and not runner.results.stopped:
                with runner.working():
                    runner.list_files()
            files = {*self._head.files_of(suite)}
            total += len(
                (runner.results.listed or files) | runner.results.reported_files if runner else files
            )
        return total

    def _result(self, expects_tests: bool) -> TestRun:
        return self._totals.of(
            [each.results for each in self._runners.values()], self._context, self._extent, expects_tests
        )
