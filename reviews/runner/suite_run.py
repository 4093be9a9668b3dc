"""Runs one suite's tests on the head, retries what failed, and asks the base about what still fails."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from reviews.engine.config.suites import Suite
from reviews.engine.redact import redact
from reviews.engine.schema import Cause, SuiteOutcome, SuiteRun, TestCase
from reviews.engine.test_results import has_title
from reviews.engine.wording import count, listing
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.attempt import Attempt
from reviews.runner.bench import Bench
from reviews.runner.causes import FileOnBase, find_cause, is_merely_slow
from reviews.runner.errors import Interrupted, Stopped
from reviews.runner.output import Transcript
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Case, Target
from reviews.runner.resuming import run_to_the_end
from reviews.runner.shown import Presenter

WHOLE_SUITE = ""
ALWAYS_IN_SETUP = (
    "fail in their set-up, whatever the change. "
    "Give the suite its services, variables or setup in .localdost/review.yml, "
    "or allow the network if they need it."
)
ALWAYS_INTERRUPTED = (
    "hang or crash on the base too. If they are only slow, give the suite a longer `timeout`."
)


class SuiteRunner:
    """Lasts for a whole test run, so that a second batch needs no second install or build."""

    def __init__(self, bench: Bench, suite: Suite, artifacts: ArtifactStore) -> None:
        self.bench = bench
        self.suite = suite
        self.log = Transcript()
        self.head = PreparedSuite(bench, suite, "head", self.log)
        self.base = PreparedSuite(bench, suite, "base", self.log)
        self.shown = Presenter(self.head, artifacts)
        self.cases: dict[tuple[str, str], TestCase] = {}
        self.asked: dict[str, Target] = {}
        self.stopped: Stopped | None = None
        self.base_problem = ""
        self.unrunnable: dict[str, str] = {}  # files with tests that run on neither side, and why
        self.has_evidence = False
        self._seconds = 0.0
        self._old_paths = {changed.path: changed.old_path for changed in bench.change.paths}

    def close(self) -> None:
        self.head.close()
        self.base.close()

    def claim(self, targets: Sequence[Target]) -> list[Target]:
        """Those that no earlier batch held. From now on each counts as not run, until it has a result."""
        new = [target for target in targets if self._is_new(target)]
        self.asked |= {target.path: self._joined(target) for target in new}
        return new

    def run(self, targets: Sequence[Target]) -> None:
        started = time.monotonic()
        try:
            self._run(targets)
        finally:
            self.head.stop()
            self.base.stop()
            self._seconds += time.monotonic() - started

    def results(self) -> list[TestCase]:
        """A file that was asked for and is not in the report did not run."""
        reported = {path for path, _ in self.cases}
        is_told_by_file = self.suite.framework != "command" or reported <= self.bench.change.head.files.keys()
        absent = [t for t in self.asked.values() if t.path and t.path not in reported and is_told_by_file]
        return [
            *self.cases.values(),
            *(
                TestCase(
                    path=t.path,
                    title="",
                    result="not_run",
                    suite=self.suite.name,
                    selected_because=t.because or None,
                )
                for t in absent
            ),
        ]

    def summary(self) -> SuiteRun:
        outcome: SuiteOutcome = "ran"
        detail = ""
        if self.stopped:
            outcome, detail = self.stopped.outcome, self.stopped.detail
        elif self.unrunnable and not self.has_evidence:
            outcome, detail = "could_not_run", self._why_unrunnable()
        elif all(case.result == "skipped" for case in self.cases.values()):
            outcome = "no_tests"
            detail = (
                "Every selected test is skipped."
                if self.cases
                else "The tool found no test in what it was given."
            )
        return SuiteRun(
            name=self.suite.name,
            framework=self.suite.framework or "",
            outcome=outcome,
            detail=detail,
            log=redact(str(self.log)),
            duration_ms=round(self._seconds * 1000),
        )

    def missing(self, summary: SuiteRun) -> list[str]:
        if summary.outcome != "ran":
            return [f"{self.suite.name}: {summary.detail}"]
        cases = self.results()
        absent = sorted({case.path for case in cases if case.result == "not_run"} - self.unrunnable.keys())
        unknown = sum(case.cause == "unknown" for case in cases)
        sentences = [
            self._why_unrunnable(),
            f"Selected tests did not run in {listing(absent)}." if absent else "",
            f"The base gave no answer on {count(unknown, 'failure')}. {self.base_problem}" if unknown else "",
        ]
        return [f"{self.suite.name}: {sentence.strip()}" for sentence in sentences if sentence]

    def _why_unrunnable(self) -> str:
        return " ".join(
            f"Tests in {listing(sorted(path for path, its in self.unrunnable.items() if its == why))} {why}"
            for why in sorted(set(self.unrunnable.values()))
        )

    def _is_new(self, target: Target) -> bool:
        earlier = self.asked.get(target.path)
        if WHOLE_SUITE in self.asked or (earlier and not earlier.titles):
            return False
        return not (earlier and target.titles and set(target.titles) <= set(earlier.titles))

    def _joined(self, target: Target) -> Target:
        earlier = self.asked.get(target.path)
        return target._replace(titles=earlier.titles + target.titles) if earlier and target.titles else target

    def _run(self, targets: Sequence[Target]) -> None:
        self.bench.say(f"{self.suite.name}: running {_extent(targets)}")
        first = self._first_attempt(targets)
        if not first.cases and first.stopped and first.stopped.in_own_code:
            first = self._explain_total_failure(targets, first)
        self.stopped = self.stopped or first.stopped
        self._store(first.cases)
        again = ("failed",) if first.stopped else ("failed", "not_run")
        failing = {case.path for case in first.cases if case.result in again}
        if any(case.result == "failed" for case in first.cases):
            self._examine(
                self._again(targets, failing), [case for case in first.cases if case.path in failing]
            )

    def _first_attempt(self, targets: Sequence[Target]) -> Attempt:
        attempt = run_to_the_end(self.head, targets)
        if attempt.stopped or not all(target.path for target in targets) or self.suite.framework == "command":
            return attempt
        # A title may be a template or a guess, and one file that fails to load stops all of Playwright's.
        reported = {case.path for case in attempt.cases}
        was_cut_short = bool(attempt.cases) and not any(case.title for case in attempt.cases)
        rest = [
            target._replace(titles=())
            for target in targets
            if (target.path not in reported and was_cut_short) or not _found_titles(target, attempt.cases)
        ]
        if not rest:
            return attempt
        self.asked |= {target.path: target for target in rest}
        more = run_to_the_end(self.head, rest)
        return more._replace(cases=list({case.name: case for case in (*attempt.cases, *more.cases)}.values()))

    def _again(self, targets: Sequence[Target], paths: set[str]) -> list[Target]:
        """Whole files, as they first ran, which keeps serial groups and tests that share state together."""
        if not paths <= self.bench.change.head.files.keys():
            return list(targets)
        return [self.asked.get(path, Target(path)) for path in sorted(paths)]

    def _examine(self, targets: list[Target], first: list[Case]) -> None:
        self.bench.say(f"{self.suite.name}: retrying {_extent(targets)}")
        retry = run_to_the_end(self.head, targets, record=True)
        second = {case.name: case for case in retry.cases}
        self.head.stop()
        if retry.stopped and not retry.stopped.in_own_code:
            self.stopped = self.stopped or retry.stopped
        recovered = {case.path for case in second.values() if case.result == "passed"}
        ran_before = {case.name for case in first if case.result != "not_run"}
        late = [case for case in second.values() if case.name not in ran_before]
        self._store(late)
        failures = [case for case in late if case.result == "failed"]
        for case in (case for case in first if case.result == "failed"):
            retried = second.get(case.name)
            is_of_a_group = case.failure == "setup" or (case.was_interrupted and not case.title)
            loads_now = not retried and is_of_a_group and case.path in recovered
            if loads_now or (retried and retried.result in ("passed", "flaky")):
                self._store([replace(case, result="flaky")])
            else:
                failures.append(
                    replace(case, attachments=(retried and retried.attachments) or case.attachments)
                )
        if not failures:
            return
        base = self._run_on_base(self._again(targets, {case.path for case in failures}))
        by_path = groupby(sorted(base.cases, key=attrgetter("path")), attrgetter("path"))
        on_base = {path: FileOnBase(cases) for path, cases in by_path}
        for case in failures:
            old_path = self._old_paths.get(case.path, case.path)
            theirs = None if self._is_added(case.path) else on_base.get(old_path, FileOnBase())
            is_unchanged = case.path not in self._old_paths
            finding = find_cause(case, second.get(case.name), theirs, bool(base.stopped), is_unchanged)
            if finding == "could_not_run":
                why = (
                    ALWAYS_INTERRUPTED
                    if case.was_interrupted and not case.lacks_surroundings
                    else ALWAYS_IN_SETUP
                )
                self.unrunnable[self.shown.path(case.path)] = why
                self._store([replace(case, result="not_run")], is_final=True)
            else:
                self._store([case], finding, is_final=True)
                self.bench.say(f"Failed ({finding}): {self.cases[case.name]}")

    def _explain_total_failure(self, targets: Sequence[Target], attempt: Attempt) -> Attempt:
        """Nothing ran on the head. If the base passes and the head fails again, the change did it."""
        self.head.stop()
        base = self._run_on_base(targets)
        self.base.stop()
        passing = {case.path for case in base.cases if case.result == "passed"}
        cut = attempt.stopped
        waited = cut.seconds if isinstance(cut, Interrupted) else 0
        if waited and (base.stopped or is_merely_slow(base.cases, waited)):
            return attempt
        if passing:
            attempt = self._first_attempt(targets)
        if attempt.cases or not attempt.stopped or not attempt.stopped.in_own_code:
            self.bench.note(f"{self.suite.name} did not start at first, and was tried again.")
            return attempt
        for path in [t.path for t in targets] if all(t.path for t in targets) else sorted(passing):
            broke = self._old_paths.get(path, path) in passing
            case = Case(path, "", "failed" if broke else "not_run", "setup", message=attempt.error)
            self._store([case], "change" if broke else None, is_final=True)
        detail = attempt.stopped.detail + " The same tests pass on the base." * bool(passing)
        return Attempt([], Stopped(attempt.stopped.outcome, detail))

    def _is_added(self, path: str) -> bool:
        change = self.bench.change
        return path in change.head.files and self._old_paths.get(path, path) not in change.base.files

    def _run_on_base(self, targets: Sequence[Target]) -> Attempt:
        old = [
            t._replace(path=self._old_paths.get(t.path, t.path))
            for t in targets
            if not self._is_added(t.path)
        ]
        if not old:
            return Attempt([])
        self.bench.say(f"{self.suite.name}: running {_extent(old)} on the base")
        self.log.add("--- on the base ---")
        attempt = run_to_the_end(self.base, old)
        self.log.add("--- end of the base's run ---")
        self.base_problem = attempt.stopped.detail if attempt.stopped else self.base_problem
        return attempt

    def _store(self, cases: Sequence[Case], cause: Cause | None = None, is_final: bool = False) -> None:
        """A failure's cause is unknown until the base has answered, so a cancel leaves nothing untrue."""
        for case in cases:
            self.has_evidence |= case.result in ("passed", "flaky") or case.failure == "assertion"
            target = self.asked.get(case.path) or self.asked.get(WHOLE_SUITE)
            because = (target.because or None) if target else "The selected tests depend on it"
            self.cases[case.name] = self.shown.case(case, cause, because, is_final)


def _found_titles(target: Target, cases: Sequence[Case]) -> bool:
    titles = [case.title for case in cases if case.path == target.path] if target.titles else []
    return "" in titles or all(any(has_title(title, wanted) for title in titles) for wanted in target.titles)


def _extent(targets: Sequence[Target]) -> str:
    return count(len(targets), "file") if all(target.path for target in targets) else "the whole suite"
