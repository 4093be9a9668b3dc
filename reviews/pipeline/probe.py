"""The step that undoes one hunk at a time, with those that it needs, to learn whether any test notices."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from reviews.engine.analysis import Analysis
from reviews.engine.config.suites import Suite
from reviews.engine.evidence import Probed
from reviews.engine.hunk_links import FileHunk
from reviews.engine.ports import FactStore
from reviews.engine.probe import (
    Files,
    breaks_syntax,
    links_of,
    proved_gap,
    riskiest_hunks,
    unreached_gap,
    versions,
)
from reviews.engine.schema import TITLE_JOIN, Probe, ProbedHunk, ProbeOutcome, QaReview, TestGap
from reviews.engine.selection.affected import find_affected
from reviews.engine.wording import count, listing
from reviews.pipeline.hunk_tests import HunkTests
from reviews.pipeline.progress import Progress, silent
from reviews.repos.ranges import git_of
from reviews.runner import selection
from reviews.runner.attempt import Attempt
from reviews.runner.context import RunContext
from reviews.runner.errors import Cancelled, DiskFull, Stopped
from reviews.runner.options import RunOptions
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Case, Target
from reviews.runner.suites import Suites

STAGE = "probe"
FIRST_FILES = 4  # the likeliest guards run alone first, since one guard is enough
# An undo may loop for ever. It gets this many times what the same tests took before, and some slack.
PATIENCE, SLACK_SECONDS = 5, 30
DOES_NOT_LOAD = "With it undone, the code does not build or import, which proves nothing."
COMMAND = "\0"  # before a suite's name, in place of a test file: such a suite can only run whole

Finding = tuple[ProbeOutcome, str, Case | None]
UNREACHED: Finding = "unreached", "No test is known to reach it, so there was none to run.", None
MISSED: Finding = "unreached", "No test executed it, so there was none to run.", None


def probe(
    analysis: Analysis,
    review: QaReview,
    facts: FactStore,
    options: RunOptions,
    progress: Progress = silent,
    cancel: threading.Event | None = None,
) -> Probed:
    """`review` has the commit's test run laid over it, if there was one."""
    change, budget, started = analysis.change, analysis.config.probe, time.monotonic()
    candidates = riskiest_hunks(analysis, review)
    links, hunks = links_of(analysis), []
    findings: dict[frozenset[FileHunk], Finding] = {}  # hunks that need each other are tried once
    gaps: dict[object, TestGap] = {}
    with progress(STAGE) as log, ExitStack() as stack:
        context = RunContext(change, git_of(change), options, log, cancel)
        recorded = HunkTests(change.head, review.test_run, options)
        prober = _Prober(context, analysis, facts, recorded, stack)
        for candidate in candidates:
            others = links.needed_by(candidate)
            together = frozenset([candidate, *others])
            try:
                if recorded.is_missed(candidate):
                    finding = MISSED
                elif not prober.tests_for([candidate]):
                    finding = UNREACHED
                elif together in findings:
                    finding = findings[together]
                elif prober.undone < budget.hunks:
                    finding = findings[together] = prober.try_undoing(candidate, others)
                else:
                    continue
            except Cancelled:
                break
            except DiskFull as full:
                prober.missing[f"The probe stopped. {full.detail}"] = None
                break
            outcome, detail, guard = finding
            if others and outcome != "unreached":
                detail += f" It was undone together with {listing([str(each.place) for each in others], 3)}."
            prober.context.say(f"{candidate.place}: {detail}")
            name = prober.context.mask(TITLE_JOIN.join(filter(None, guard.name))) if guard else None
            hunks.append(ProbedHunk(place=candidate.place, outcome=outcome, detail=detail, guard=name))
            if outcome == "unnoticed":
                gaps.setdefault(together, proved_gap(candidate, review, detail))
            elif outcome == "unreached":
                gaps.setdefault(candidate.file, unreached_gap(candidate, review))
    missing = list(prober.missing)
    if prober.is_late.is_set() and not prober.undone:
        missing.append(f"The probe tried no hunk within {budget.seconds:g} seconds. Raise `probe.seconds`.")
    found = Probe(
        hunks=hunks,
        not_tried=len(candidates) - len(hunks),
        missing=missing,
        duration_ms=round((time.monotonic() - started) * 1000),
    )
    return Probed(probe=found, test_gaps=list(gaps.values()))


class _Prober:
    def __init__(
        self, context: RunContext, analysis: Analysis, facts: FactStore, recorded: HunkTests, stack: ExitStack
    ) -> None:
        self.context, self.config, self.facts, self.stack = context, analysis.config, facts, stack
        self.undone = 0
        self._recorded = recorded
        self.missing: dict[str, None] = {}
        self.is_late = threading.Event()
        context.cancel_signals.append(self.is_late)
        self._timer = threading.Timer(self.config.probe.seconds, self.is_late.set)
        stack.callback(self._timer.cancel)
        self._suites = Suites(context.change.head, self.config.suites)
        self._sides: dict[str, PreparedSuite] = {}
        self._reaching: dict[str, dict[str, Suite | None]] = {}
        self._baselines: dict[tuple[str, tuple[Target, ...]], tuple[Attempt, float]] = {}

    def try_undoing(self, candidate: FileHunk, others: Sequence[FileHunk]) -> Finding:
        parts = [candidate, *others]
        whole, undone = versions(self.context.change, parts)
        tests = self.tests_for(parts)
        if any(breaks_syntax(part.file, undone[part.file.path]) for part in parts):
            return "unproved", DOES_NOT_LOAD, None
        modes = self.context.options.suite_modes
        here = {test: s for test, s in tests.items() if s and modes.get(s.name, "run") == "run"}
        doubt: Finding | None = None
        if len(here) < len(tests):
            doubt = "unproved", "Some tests that reach it do not run here, so this proves nothing.", None
        passed = failing = 0
        for side, targets in self._batches(here):
            before, seconds = self._baseline(side, targets)
            if before.stopped or not before.cases:
                doubt = "unproved", "Tests that reach it do not run, even with nothing undone.", None
                continue
            self.context.say(f"Undoing {candidate.place}")
            after = self._run_with(side, targets, undone, PATIENCE * seconds + SLACK_SECONDS)
            side.write(whole)
            found = self._compare(side, before, after)
            if found and found[0] == "guarded":
                self.undone += 1
                return found
            doubt = found or doubt
            passed += sum(case.result == "passed" for case in before.cases)
            failing += sum(case.result == "failed" for case in before.cases)
        self.undone += 1
        if doubt or not passed:
            return doubt or ("unproved", "No test that reaches it passes, so this proves nothing.", None)
        also = f" {count(failing, 'other fails', 'others fail')} either way." if failing else ""
        return (
            "unnoticed",
            f"With it undone, {count(passed, 'test still passes', 'tests still pass')}.{also}",
            None,
        )

    def tests_for(self, parts: Sequence[FileHunk]) -> dict[Target, Suite | None]:
        """Those that execute the hunks, where a record tells. Otherwise all that reach their files."""
        suites: dict[str, Suite | None] = {}
        groups = []
        for part in parts:
            if part is not parts[0] and (
                self._recorded.is_missed(part) or self._recorded.only_declares(part)
            ):
                continue
            reaching = self._tests_reaching(part.file.path)
            targets = self._recorded.of(part, reaching) or [*map(Target, reaching)]
            suites |= reaching | self._suites.finder.assign(
                [t.path for t in targets if t.path not in reaching]
            )
            groups.append(targets)
        return {target._replace(because=""): suites[target.path] for target in selection.union(*groups)}

    def _tests_reaching(self, path: str) -> dict[str, Suite | None]:
        self.context.check_cancelled()
        if path not in self._reaching:
            change = self.context.change
            alone = change._replace(paths=tuple(edit for edit in change.paths if edit.path == path))
            found = find_affected(alone, self.facts, self.config.areas, self.config.ignore)
            tests = self._suites.finder.assign([test.path for test in found.tests])
            for suite in self._suites.commands_for(path):
                if suite not in tests.values():
                    tests[COMMAND + suite.name] = suite
            self._reaching[path] = tests
        return self._reaching[path]

    def _batches(self, tests: dict[Target, Suite]) -> Iterator[tuple[PreparedSuite, tuple[Target, ...]]]:
        for name, suite in {suite.name: suite for suite in tests.values()}.items():
            if name not in self._sides:
                self._sides[name] = self.stack.enter_context(PreparedSuite(self.context, suite, "head"))
            targets = tuple(
                Target("") if test.path.startswith(COMMAND) else test
                for test in tests
                if tests[test].name == name
            )
            first = FIRST_FILES if len(targets) > 2 * FIRST_FILES else len(targets)
            yield from ((self._sides[name], batch) for batch in (targets[:first], targets[first:]) if batch)

    def _baseline(self, side: PreparedSuite, targets: tuple[Target, ...]) -> tuple[Attempt, float]:
        """The tests with nothing undone, and how long they take. The budget starts once they can run."""
        key = side.suite.name, tuple(sorted(targets))
        if key not in self._baselines:
            try:
                side.session()
                if not self._timer.ident:
                    self._timer.start()
                started = time.monotonic()
                self._baselines[key] = side.run(targets), time.monotonic() - started
            except Stopped as stopped:
                self._baselines[key] = Attempt([], stopped), 0
            if cause := self._baselines[key][0].stopped:
                self.missing[f"The probe could not run {side.suite.name}. {cause.detail}"] = None
        return self._baselines[key]

    def _run_with(
        self, side: PreparedSuite, targets: Sequence[Target], files: Files, seconds: float
    ) -> Attempt:
        suite = side.suite
        side.write(files)
        side.suite = suite.model_copy(update={"timeout": round(seconds)})
        attempt = side.run(targets)
        side.suite = suite
        if isinstance(attempt.stopped, DiskFull):
            raise attempt.stopped
        return attempt

    def _compare(self, side: PreparedSuite, before: Attempt, after: Attempt) -> Finding | None:
        """None if every test did just what it did before."""
        was = {case.name: case for case in before.cases}
        now = {case.name: case for case in after.cases}
        changed = [
            (case, now[name]) for name, case in was.items() if name in now and case.result != now[name].result
        ]
        for old, new in changed:
            if (old.result, new.failure) == ("passed", "assertion") and self._repeats(side, old):
                return "guarded", "This test fails by an assertion when it is undone.", new
            if (old.failure, new.result) == ("assertion", "passed") and self._repeats(side, old):
                return "guarded", "This test fails with the hunk, and passes when it is undone.", new
        if after.stopped and after.stopped.outcome == "timed_out":
            return "unproved", "With it undone, the tests do not finish, which proves nothing.", None
        if any(case.failure == "setup" for case in before.cases):
            return "unproved", "A test that reaches it cannot start, even with nothing undone.", None
        if after.stopped or any(case.failure == "setup" for case in after.cases):
            return "unproved", DOES_NOT_LOAD, None
        if raised := next((new for _, new in changed if new.failure == "error"), None):
            return "unproved", "With it undone, a test raises an error before any assertion fails.", raised
        if changed or was.keys() != now.keys() or any(case.result == "not_run" for case in after.cases):
            return "unproved", "The tests that reach it do not give the same results twice.", None
        return None

    def _repeats(self, side: PreparedSuite, case: Case) -> bool:
        """Whether the test does as it first did, now that the hunk is back: if not, it is only flaky."""
        again = side.run([Target(case.path, (case.title,) if case.title else ())])
        return any(other.name == case.name and other.result == case.result for other in again.cases)
