"""The step that runs a change's tests, for the command line and for the worker."""

import threading
import time
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.suites import Suite
from reviews.engine.schema import QaReview, SuiteRun, TestCase, TestRun
from reviews.engine.wording import listing
from reviews.pipeline.progress import Progress, silent
from reviews.repos.ranges import git_of
from reviews.runner import selection
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.bench import Bench
from reviews.runner.detect import SuiteFinder
from reviews.runner.errors import Cancelled, Stopped
from reviews.runner.manifests import is_within
from reviews.runner.options import RunOptions
from reviews.runner.results import Target
from reviews.runner.suite_run import WHOLE_SUITE, SuiteRunner

__all__ = ["RunOptions", "Target", "TestRunner"]

STAGE = "tests"
# With more files than this, those at risk get a run of their own first: most tools pick their own order.
SEPARATE_ABOVE = 12
ELSEWHERE = {"ci": "Its results are read from CI.", "off": "It is turned off."}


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
        self._bench = Bench(change, git_of(change), options, cancel=cancel)
        self._progress = progress
        self._finder = SuiteFinder(change.head, config.suites)
        self._artifacts = ArtifactStore(self._bench)
        self._runners: dict[str, SuiteRunner] = {}
        self._elsewhere: dict[str, Suite] = {}
        self._unrunnable: dict[str, Target] = {}
        self._analysis: Analysis | None = None
        self._background = ThreadPoolExecutor(1)
        self._first_batch: Future[None] | None = None
        self._closing = threading.Event()
        self._bench.cancel_signals.append(self._closing)
        self._seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._background.shutdown()
        for runner in self._runners.values():
            runner.close()

    def start(self, analysis: Analysis, reached: bool = True) -> None:
        """Runs the first batch in the background. `progress` is called from that thread."""
        self._analysis = analysis
        changed = [file.path for file in analysis.scope.behavioural_files]
        plan = self._plan(selection.first_batch(analysis, reached))
        for suite in self._finder.declared:
            # No import graph reaches another language's tests, so any change in the folder runs them.
            touched = next((path for path in changed if is_within(path, suite.folder)), None)
            if suite.framework == "command" and touched and suite.name not in plan:
                plan[suite.name] = suite, [Target(WHOLE_SUITE, because=f"{touched} is in its folder")]
        urgent = {target.path for target in selection.at_risk(analysis, analysis.tests_at_risk)}
        self._first_batch = self._background.submit(self._execute, plan, urgent)

    def finish(self, review: QaReview) -> TestRun:
        """Waits for the first batch, then runs what the review added."""
        assert self._analysis, "start() comes first"
        assert self._first_batch
        self._first_batch.result()
        plan = self._plan(selection.second_batch(self._analysis, review))
        if review.regression_scope.level == "full":
            plan |= self._whole([suite for suite in self._finder.declared if suite.framework == "command"])
        self._execute(plan)
        return self._result(expects_tests=review.behaviour_changed)

    def run(self, targets: Sequence[Target]) -> TestRun:
        """Only these files, or these titles in them."""
        targets = [target._replace(because=target.because or "Someone asked for it") for target in targets]
        files = self._bench.change.head.files
        self._unrunnable |= {target.path: target for target in targets if target.path not in files}
        self._execute(self._plan(targets))
        return self._result(expects_tests=True)

    def run_everything(self) -> TestRun:
        self._execute(self._whole(self._finder.all()))
        return self._result(expects_tests=True)

    def _whole(self, suites: Sequence[Suite]) -> dict[str, tuple[Suite, list[Target]]]:
        return {
            suite.name: (suite, [Target(WHOLE_SUITE, because="The whole suite runs")]) for suite in suites
        }

    def _plan(self, targets: Sequence[Target]) -> dict[str, tuple[Suite, list[Target]]]:
        targets = [target for target in targets if target.path in self._bench.change.head.files]
        suites = self._finder.assign([target.path for target in targets])
        plan: dict[str, tuple[Suite, list[Target]]] = {}
        for target in targets:
            if suite := suites[target.path]:
                plan.setdefault(suite.name, (suite, []))[1].append(target)
            else:
                self._unrunnable.setdefault(target.path, target)
        return plan

    def _execute(self, plan: dict[str, tuple[Suite, list[Target]]], urgent: Collection[str] = ()) -> None:
        first, later = [], []
        for name, (suite, targets) in plan.items():
            if self._bench.options.suite_modes.get(name, "run") != "run":
                self._elsewhere[name] = suite
                continue
            if name not in self._runners:
                self._runners[name] = SuiteRunner(self._bench, suite, self._artifacts)
            runner = self._runners[name]
            targets = runner.claim(targets)
            split = sum(target.path in urgent for target in targets) if len(targets) > SEPARATE_ABOVE else 0
            first.append((runner, targets[:split] or targets))
            later.append((runner, targets[split:] if split else []))
        batches = [(runner, targets) for runner, targets in (*first, *later) if targets]
        if not batches:
            return
        started = time.monotonic()
        with self._progress(STAGE) as self._bench.log:
            for runner, targets in batches:
                try:
                    self._bench.check_cancelled()
                    runner.run(targets)
                except Cancelled:
                    runner.stopped = Stopped("cancelled", "The run was cancelled.")
        self._seconds += time.monotonic() - started

    def _result(self, expects_tests: bool) -> TestRun:
        runners = list(self._runners.values())
        suites = [runner.summary() for runner in runners]
        missing = [
            line for runner, suite in zip(runners, suites, strict=True) for line in runner.missing(suite)
        ]
        if self._unrunnable:
            missing.append(
                f"No known tool runs {listing(list(self._unrunnable))}. "
                "Declare a suite in .localdost/review.yml."
            )
        if runners and not missing and not any(runner.has_evidence for runner in runners):
            missing.append("No test passed, and none failed by an assertion.")
        notes = list(self._bench.notes)
        if not (runners or missing or self._elsewhere):
            (missing if expects_tests else notes).append("No test ran, because none reaches this change.")
        cases = [case for runner in runners for case in runner.results()]
        cases += [
            TestCase(path=target.path, title="", result="not_run", selected_because=target.because)
            for target in self._unrunnable.values()
        ]
        modes = self._bench.options.suite_modes
        suites += [
            SuiteRun(
                name=name, framework=suite.framework or "", outcome="not_run", detail=ELSEWHERE[modes[name]]
            )
            for name, suite in self._elsewhere.items()
        ]
        return TestRun(
            status="incomplete" if missing else "complete",
            sandbox=self._bench.sandbox_name,
            suites=suites,
            cases=cases,
            partial=sorted(t.path for runner in runners for t in runner.asked.values() if t.titles),
            missing=missing,
            notes=notes,
            duration_ms=round(self._seconds * 1000),
        )
