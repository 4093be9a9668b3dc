"""Runs one suite: the tests that a change reaches, then the others, and has each failure examined."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from reviews.engine.schema import OUTSIDE_ANY_TEST, TestCase
from reviews.engine.test_results import has_title
from reviews.runner.artifacts import ArtifactStore
from reviews.runner.aside import Aside
from reviews.runner.attempt import Attempt
from reviews.runner.base_results import BaseResults
from reviews.runner.causes import is_merely_slow, is_same_failure
from reviews.runner.checkouts import WHOLE_SUITE, Checkouts, run_in
from reviews.runner.errors import Cancelled, Interrupted, Stopped
from reviews.runner.examination import Examination, Finding
from reviews.runner.prepared import PreparedSuite
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.splitting import Split
from reviews.runner.results import Case, Target
from reviews.runner.shards import Shards
from reviews.runner.suite_results import SuiteResults

FAILED_EARLIER = "It failed in an earlier run of this commit, and passed in this one."
PASSES_AMONG_OTHERS = "It fails among the tests that the change reaches, and passes in the whole suite."
MAX_FAILURES_TOLD = 20


class Examining(NamedTuple):
    examination: Examination
    aside: Aside[list[Finding]]
    failing: set[tuple[str, str]]


class SuiteRunner:
    def __init__(
        self, checkouts: Checkouts, artifacts: ArtifactStore, on_news: Callable[[], None], is_chosen: bool
    ) -> None:
        self.checkouts, self.context, self.suite = checkouts, checkouts.context, checkouts.suite
        checkouts.precedes_whole = not (is_chosen or self.context.options.only_reached)
        self.base = BaseResults(checkouts)
        self.results = SuiteResults(self.base, artifacts, is_chosen)
        self._record = SuiteRecord(self.suite)
        self.announced: set[tuple[str, str]] = set()  # the tests of the run that is under way
        self.failing: set[tuple[str, str]] = set()  # those of them that have failed so far
        self._on_news = on_news
        self._head: PreparedSuite | None = None
        self._examined: dict[tuple[str, str], Case] = {}
        self._examining: Examining | None = None  # an earlier run's failures, while this one goes on
        self._targets: Sequence[Target] = ()
        self._unasked: list[Case] = []  # new failures, for which the base has not been started

    @property
    def record(self) -> SuiteRecord:
        return replace(self._record, is_whole=self.results.is_whole and not self.results.stopped)

    def close(self) -> None:
        self._stop_examining()
        self._drop_checkout()

    def warm_up(self) -> None:
        """Does all that comes before the choice of tests."""
        started = time.monotonic()
        with suppress(Cancelled):
            self._checkout().warm_up()
        self.results.seconds += time.monotonic() - started

    def settle(self) -> None:
        """Waits for the causes of the failures so far."""
        if self._examining:
            with self.working():
                self._conclude()

    def run(self, targets: Sequence[Target]) -> None:
        with self.working():
            self._run(targets)

    @property
    def has_more_to_run(self) -> bool:
        """A suite that could not start for its first tests would not start for the others."""
        cut = self.results.stopped
        is_over = cut and (cut.outcome == "cancelled" or not self.results.has_evidence)
        return not (self.results.is_whole or is_over)

    def run_the_rest(self, own_files: Sequence[str], split: Split | None) -> None:
        """`own_files` are the suite's tests if review.yml names them, and else empty: its tool knows."""
        with self.working():
            files = list(own_files) or self.list_files()
            if files is None or not self.checkouts.isolates_files:
                # Tests that share a process affect each other, so only the suite's own order tells the truth.
                if self.results.sent or self.results.stopped:
                    self._drop_checkout()
                first_group_passed = self.results.sent and not (self._examined or self.results.stopped)
                shards = Shards(self.checkouts, split) if split and first_group_passed else None
                self._run([*map(Target, files or ())] or [WHOLE_SUITE], shards)
            elif rest := [Target(path) for path in files if path not in self.results.sent]:
                self._on_news()
                self._run(rest)
            self._conclude()
            self.results.is_whole = True

    def list_files(self) -> list[str] | None:
        self.context.check_cancelled()
        files = self._checkout().list_files() if self.checkouts.isolates_files else None
        self.results.listed = self.results.listed if files is None else set(files)
        return files

    @contextmanager
    def working(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        except Cancelled:
            self._stop_examining()
            self.results.stopped = Stopped("cancelled", "The run was cancelled.")
        finally:
            if self._head:
                self._head.stop()
            self.results.seconds += time.monotonic() - started

    def _checkout(self) -> PreparedSuite:
        if not self._head:
            self._head = self.checkouts.new("head")
            self._head.on_news = self._take_news
            self._head.tracing, self._head.traces = self.context.tracing, self._record.traces
        self._head.left_out = self.checkouts.left_out
        return self._head

    def _drop_checkout(self) -> None:
        if self._head:
            self._head.close()
        self._head = None

    def _take_news(self, cases: list[Case]) -> None:
        self.announced |= {case.name for case in cases if case.title}
        self._unasked += self._tell_failures(cases)
        has_answer = self._examining and self._examining.aside.is_done
        if has_answer:
            self._conclude()
        if cases or has_answer:
            self._on_news()
        if self._unasked and not self._examining:
            self._ask_the_base()

    def _tell_failures(self, cases: Sequence[Case]) -> Iterator[Case]:
        for case in cases:
            if case.result == "failed" and case.name not in self.failing and case.name not in self._examined:
                self.failing.add(case.name)
                if len(self.failing) <= MAX_FAILURES_TOLD:
                    self.context.say(f"Failing: {self.results.shown.name(case)}")
                yield case

    def _ask_the_base(self) -> None:
        """Where tests share a process, the base will run this same selection, so it need not wait."""
        failures, self._unasked = self._unasked, []
        if (
            self.checkouts.can_run_aside
            and not self.checkouts.isolates_files
            and not (self.base.has_run(self._targets) and all(map(self.base.always_ends_like, failures)))
        ):
            self.base.start(self._targets)

    def _run(self, targets: Sequence[Target], shards: Shards | None = None) -> None:
        self.context.check_cancelled()
        self.announced = set()
        self.results.sent |= {target.path for target in targets}
        self._targets = targets
        first = self._attempt(targets, shards)
        self._unasked = []
        self._conclude()
        if not first.cases and first.stopped:
            first = self._explain_total_failure(targets, first)
        self._record.cases |= {case.name: case for case in first.cases}
        self.results.stopped = self.results.stopped or first.stopped
        if first.listed:
            self.results.listed = {*first.listed}
        asked = {target.path for target in targets if not target.titles}
        # A tool that is given its files lists no others.
        lists_all = first.listed and (self.checkouts.discovers or not self.checkouts.precedes_whole)
        is_all = not self._checkout().can_select(targets) or bool(lists_all and asked >= {*first.listed})
        self.results.is_whole = self.results.is_whole or is_all

        first = first._replace(cases=[*self._with_earlier_failures(first.cases)])
        for case in first.cases:
            self.results.store(Finding(case))
        unsettled = ("failed", "flaky") if first.stopped else ("failed", "flaky", "not_run")
        problems = [case for case in first.cases if case.result in unsettled]
        self.failing &= {case.name for case in problems}
        list(self._tell_failures(problems))
        if not problems:
            self.base.stop()
            return
        self._on_news()
        self._examined |= {case.name: case for case in problems}
        examination = Examination(
            self.checkouts, self.base, self._is_known_flaky, self._checkout().installed()
        )
        is_followed = self.checkouts.precedes_whole and any(target.because for target in targets)
        if is_followed and self.has_more_to_run and self.checkouts.can_run_aside:
            aside = Aside(lambda: examination.findings(targets, first, problems))
            self._examining = Examining(examination, aside, {*self.failing})
        else:
            with examination:
                self._take_findings(examination, examination.findings(targets, first, problems))
            self.failing = set()

    def _conclude(self) -> None:
        examining, self._examining = self._examining, None
        if examining:
            with examining.examination as examination:
                self._take_findings(examination, self.checkouts.wait_for(examining.aside))
            self.failing -= examining.failing

    def _take_findings(self, examination: Examination, findings: list[Finding]) -> None:
        for finding in findings:
            self.results.conclude(finding)
        self.results.stopped = self.results.stopped or examination.stopped

    def _stop_examining(self) -> None:
        examining, self._examining = self._examining, None
        if examining:
            with examining.examination:
                examining.aside.cancel()
        self.base.stop()

    def _attempt(self, targets: Sequence[Target], shards: Shards | None) -> Attempt:
        if shards and (attempt := shards.run(targets, self._take_news)):
            self._record.traces += shards.traces
            self._record.seconds = shards.whole_seconds
            return attempt
        self.checkouts.say("running", targets)
        before = self._checkout().seconds
        attempt = self._first_attempt(targets)
        self._record.seconds = self._checkout().seconds - before
        if shards:
            shards.compare_with(attempt)
        return attempt

    def _first_attempt(self, targets: Sequence[Target]) -> Attempt:
        attempt = run_in(self._checkout(), targets)
        if attempt.stopped or not all(target.path for target in targets) or self.suite.framework == "command":
            return attempt
        # A title may be a template or a guess, and one file that fails to load stops all of Playwright's.
        reported = {case.path for case in attempt.cases}
        was_cut_short = self.checkouts.isolates_files and reported and not any(c.title for c in attempt.cases)
        rest = [
            target._replace(titles=())
            for target in targets
            if (target.path not in reported and was_cut_short) or not _found_titles(target, attempt.cases)
        ]
        if not rest:
            return attempt
        self.results.asked |= {target.path: target for target in rest if target.path in self.results.asked}
        more = run_in(self._checkout(), rest)
        return more._replace(cases=list({case.name: case for case in (*attempt.cases, *more.cases)}.values()))

    def _with_earlier_failures(self, cases: list[Case]) -> Iterator[Case]:
        """Leaves out what has been examined and is no different now. A pass does not undo a failure."""
        before, now = self.context.options.failed_before, {case.name: case for case in cases}
        passing = {case.path for case in cases if case.result == "passed"}
        for name, case in self._examined.items():
            if case.path in passing:  # a file or a class has no result of its own once it loads
                now.setdefault(name, replace(case, result="passed"))
        for path in passing.intersection(before):
            now.setdefault((path, ""), Case(path, "", "passed"))
        for name, case in now.items():
            if earlier := self._examined.get(name):
                yield from _news_of(case, earlier, self.results.cases[name], self.checkouts.isolates_files)
            elif case.result == "passed" and before and self.results.shown.name(case) in before:
                yield replace(case, result="flaky", message=FAILED_EARLIER)
            else:
                yield case

    def _is_known_flaky(self, case: Case) -> bool:
        """A note may name the test, or only its file."""
        known, name = self.context.options.known_flaky, self.results.shown.name(case)
        whole_name = re.compile(rf"(?<![\w/.-]){re.escape(name)}(?![\w\[])")
        return any(note.strip() == case.path or whole_name.search(note) for note in known)

    def _explain_total_failure(self, targets: Sequence[Target], attempt: Attempt) -> Attempt:
        """Nothing ran on the head. If the base passes and the head fails again, the change did it."""
        cut = attempt.stopped
        assert cut
        if cut.outcome != "not_run" and self.results.is_untouched() and self.base.stops_like(cut, targets):
            self.results.stops_on_base_too = True
            self.results.sent = set()
            return attempt
        if not cut.in_own_code:
            return attempt
        base = self.base.run(targets)
        passing = {case.path for case in base.cases if case.result == "passed"}
        waited = cut.seconds if isinstance(cut, Interrupted) else 0
        if waited and (base.stopped or is_merely_slow(base.cases, waited)):
            return attempt
        error = attempt.error
        if passing:
            self._drop_checkout()
            attempt = self._first_attempt(targets)
        if attempt.cases or not attempt.stopped or not attempt.stopped.in_own_code:
            message = f"The suite did not start at first. {cut.detail}\n\n{error}".strip()
            unsteady = Case(self.suite.folder or ".", OUTSIDE_ANY_TEST, "flaky", message=message)
            return attempt._replace(cases=[*attempt.cases, unsteady]) if attempt.cases else attempt
        paths = [target.path for target in targets] if all(t.path for t in targets) else sorted(passing)
        for path in paths:
            broke = path in passing
            case = Case(path, "", "failed" if broke else "not_run", "setup", message=attempt.error)
            self.results.store(Finding(case, "change" if broke else None), is_final=True)
        detail = attempt.stopped.detail + " The same tests pass on the base." * bool(passing)
        return Attempt([], Stopped(attempt.stopped.outcome, detail, error=attempt.stopped.error))


def _news_of(case: Case, earlier: Case, concluded: TestCase, runs_apart: bool) -> Iterator[Case]:
    if case.result == "passed" and concluded.cause == "change":
        yield replace(earlier, result="flaky", message=f"{PASSES_AMONG_OTHERS}\n\n{earlier.message}")
    elif case.result != "failed":
        yield from [case] if concluded.result != "flaky" else ()
    elif concluded.cause != "change" and (
        concluded.result == "flaky"
        or (concluded.result == "failed" and not runs_apart)  # among other tests, the base may pass it
        or not is_same_failure(earlier, None, case)
    ):
        yield case


def _found_titles(target: Target, cases: Sequence[Case]) -> bool:
    titles = [case.title for case in cases if case.path == target.path] if target.titles else []
    unseen = {*target.titles} - {*titles, *(title.partition("[")[0] for title in titles)}
    return "" in titles or all(any(has_title(title, wanted) for title in titles) for wanted in unseen)
