"""The step that runs a change's tests, for the command line and for the worker."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.suites import Suite
from reviews.engine.doubts import items_for
from reviews.engine.evidence import TestResults
from reviews.engine.schema import QaReview, TestRun
from reviews.engine.selection.affected import without_ignored
from reviews.engine.wording import listing
from reviews.pipeline.progress import Progress, silent
from reviews.pipeline.schedule import Schedule, whole
from reviews.repos.early_checkout import EarlyCheckout
from reviews.repos.git import GitError
from reviews.repos.merging import Conflict, as_merged
from reviews.repos.ranges import git_of
from reviews.runner import selection, status
from reviews.runner.capture.choosing import tests_to_compare
from reviews.runner.checkouts import WHOLE_SUITE
from reviews.runner.context import RunContext, Tracing
from reviews.runner.manifests import is_within
from reviews.runner.options import RunOptions
from reviews.runner.prepared import WAITS_FOR_CHOICE
from reviews.runner.recording.executed import executed_lines
from reviews.runner.recording.first_group import FirstGroup
from reviews.runner.recording.keeping import ONLY_DOCUMENTS, Maps
from reviews.runner.recording.store import open_maps
from reviews.runner.results import Target
from reviews.runner.suites import language_of
from reviews.runner.totals import Totals

if TYPE_CHECKING:
    from reviews.engine.silenced.claims import Silenced

__all__ = ["RunOptions", "Target", "TestRunner"]

WARM_UP_SECONDS = 0.5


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
        self._context = RunContext(merged, git_of(merged), options, cancel=cancel)
        self._context.cited = change.head
        # On a busy disk, removing a checkout can take longer than its tests.
        self._context.clean_up = self._stack.enter_context(ThreadPoolExecutor(2)).submit
        self._schedule = Schedule(self._context, config.suites, self._totals, progress)
        self._runners = self._schedule.runners
        self._maps = Maps(self._context, self._stack.enter_context(open_maps(options.map_name)))
        self._edited = [edit.path for edit in without_ignored(change, config.ignore).paths]
        self._analysis: Analysis | None = None
        self._warming: Future[None] | None = None
        self._background = ThreadPoolExecutor(1)
        self._first_batch: Future[None] | None = None
        self._closing = threading.Event()
        self._context.cancel_signals.append(self._closing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._background.shutdown()
        with self._stack:
            self._schedule.close()

    def warm_up(self, checkout: EarlyCheckout | None = None) -> None:
        """Before the change is analysed, starts the suite that is likeliest to run first."""
        context, schedule = self._context, self._schedule
        context.early_checkout = checkout
        suites = [] if context.options.only_reached else self._suites_here()
        edited = {(language_of(path), path) for path in self._edited}
        for suite in suites:
            languages = set(map(language_of, schedule.head.files_of(suite)))
            if any(language in languages and is_within(path, suite.folder) for language, path in edited):
                schedule.extent = "whole"
                context.tracing = Tracing(self._edited, self._maps.are_due(suites))
                # Python runs one thread at a time, and this one has more to gain. An install takes longer.
                self._warming = self._background.submit(schedule.warm_up, suite)
                wait([self._warming], WARM_UP_SECONDS if suite.framework in WAITS_FOR_CHOICE else 0)
                return

    def start(self, analysis: Analysis) -> None:
        """Runs the reached tests, and then the others, in the background. Callbacks come from that thread."""
        schedule, self._analysis = self._schedule, analysis
        schedule.status.on_status, schedule.status.on_break = self.on_status, self.on_break
        schedule.extent = "reached" if self._context.options.only_reached else "whole"
        suites = self._suites_here()
        if self._maps.spare_every_test(analysis, suites) and not self._totals.missing:
            self._totals.spared = ONLY_DOCUMENTS
            return
        everything = schedule.extent == "whole" and self._maps.are_due(suites)
        self._context.tracing = self._context.tracing or Tracing(self._edited, everything)
        group = FirstGroup(analysis, self._maps.of(suites))
        if group.suites:
            plan = schedule.plan(group.targets())
        else:
            plan = schedule.plan(
                (selection.reached if schedule.extent == "whole" else selection.first_batch)(analysis)
            )
        for file in analysis.scope.behavioural_files:
            target = WHOLE_SUITE._replace(because=f"{file.path} is in its folder")
            for suite in schedule.head.commands_for(file.path):
                if schedule.extent == "reached" or not suite.junit:
                    plan.setdefault(suite.name, (suite, [target]))
        urgent = {target.path for target in selection.at_risk(analysis, analysis.tests_at_risk)}

        def run_all() -> None:
            if self._warming:
                self._warming.result()
            schedule.run(plan, urgent, group)
            if schedule.extent == "reached":  # the map only orders them: it takes no reached test away
                schedule.run(schedule.plan(selection.first_batch(analysis)))
            elif self._context.change.paths:
                schedule.run_the_rest(group)

        self._first_batch = self._background.submit(run_all)

    def finish(self, review: QaReview) -> TestResults:
        """Waits for what has started, and then looks for tests that the change silences."""
        assert self._analysis, "start() comes first"
        if not self._first_batch:
            return TestResults(run=self._result(expects_tests=False))
        self._first_batch.result()
        schedule = self._schedule
        if schedule.extent == "reached":
            plan = schedule.plan(selection.second_batch(self._analysis, review))
            if review.regression_scope.level == "full":
                plan |= whole([s for s in schedule.head.finder.declared if s.framework == "command"])
            schedule.run(plan)
        records = [runner.record for runner in self._runners.values()]
        self._maps.keep(records, schedule.head.by_name)
        from reviews.engine.silenced.claims import claims_about  # only now, so that tests start sooner

        risks, items = claims_about([*self._silenced(self._analysis)], self._analysis.scope, review)
        self._list_files_without_a_tool(self._analysis)
        if schedule.extent == "reached":
            self._totals.all_files = self._count_files()
        to_compare = tests_to_compare(self._context, self._analysis, records)
        run = self._result(expects_tests=review.behaviour_changed)
        executed = executed_lines(self._context, self._analysis.scope, records)
        run = run.model_copy(update={"executed": executed, "to_compare": to_compare})
        return TestResults(run=run, risks=risks, what_to_test=[*items_for(run.cases, review), *items])

    def run(self, targets: Sequence[Target]) -> TestRun:
        """Only these files, or these titles in them."""
        targets = [target._replace(because=target.because or "Someone asked for it") for target in targets]
        files = self._context.change.head.files
        self._totals.without_a_tool |= {target.path: target for target in targets if target.path not in files}
        self._schedule.run(self._schedule.plan(targets))
        return self._result(expects_tests=True)

    def run_everything(self) -> TestRun:
        """To try a setup, so every test counts as asked for."""
        suites = self._schedule.head.by_name
        if self._maps.are_due(self._suites_here()):
            self._context.tracing = Tracing(everything=True)
        self._schedule.run(whole([*suites.values()]))
        self._maps.keep([runner.record for runner in self._runners.values()], suites)
        return self._result(expects_tests=True)

    def record(self) -> None:
        """Runs the suites whose maps are not current, only to bring them up to date."""
        self._context.tracing = Tracing(everything=True)
        self._schedule.run(whole([suite for suite in self._suites_here() if self._maps.are_due([suite])]))
        self._maps.keep([runner.record for runner in self._runners.values()], self._schedule.head.by_name)

    def _suites_here(self) -> list[Suite]:
        schedule = self._schedule
        return [
            s
            for s in schedule.head.by_name.values()
            if schedule.runs_here(s) and not schedule.waits_for_a_change(s)
        ]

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

    def _silenced(self, analysis: Analysis) -> Iterator["Silenced"]:
        from reviews.runner.silenced.find import SilencedTests

        results = [case for runner in self._runners.values() for case in runner.results.cases.values()]
        changed = {changed.old_path for changed in self._context.change.paths}
        for name, suite in self._schedule.base.by_name.items():
            files, runner = self._schedule.base.files_of(suite), self._runners.get(name)
            if suite.framework == "command" and not suite.junit:  # it names no test
                continue
            if not self._schedule.runs_here(suite) or (runner and runner.results.stopped):
                continue
            if not runner:  # the head has no test of this suite left, or none that is reached
                runner = self._schedule.new_runner(suite)
                runner.results.is_whole = self._schedule.extent == "whole" and bool(changed)
            finder = SilencedTests(runner, analysis, files, results)
            with self._schedule.stage(), runner.working():
                if suspects := finder.suspects():
                    self._schedule.status.say(status.while_silenced_tests_run([*self._runners.values()]))
                    yield from finder.find(suspects)
            cancelled = [cut.detail] if (cut := runner.results.stopped) and name not in self._runners else []
            self._totals.missing += [f"{name}: {sentence}" for sentence in (*finder.missing, *cancelled)]

    def _list_files_without_a_tool(self, analysis: Analysis) -> None:
        """They hold the verdict up if the change is in their language, and no other test of it ran."""
        if self._schedule.extent != "whole" or not self._context.change.paths:
            return
        tested = {
            language_of(path) for runner in self._runners.values() for path in runner.results.reported_files
        }
        changed = {language_of(file.path) for file in analysis.scope.behavioural_files} - tested
        for path in self._schedule.head.without_a_tool:
            if language_of(path) in changed:
                self._totals.without_a_tool.setdefault(
                    path, Target(path, because="The change is in its language")
                )
            elif path not in self._totals.without_a_tool:
                self._totals.unreached_without_a_tool.append(path)

    def _count_files(self) -> int:
        total = len(self._schedule.head.without_a_tool)
        for name, suite in self._schedule.head.by_name.items():
            runner = self._runners.get(name)
            if runner and runner.results.listed is None and not runner.results.stopped:
                with runner.working():
                    runner.list_files()
            files = {*self._schedule.head.files_of(suite)}
            total += len(
                (runner.results.listed or files) | runner.results.reported_files if runner else files
            )
        return total

    def _result(self, expects_tests: bool) -> TestRun:
        return self._totals.of(
            [each.results for each in self._runners.values()],
            self._context,
            self._schedule.extent,
            expects_tests,
        )
