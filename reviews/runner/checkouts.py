"""Fresh checkouts of one suite, so that no run meets what an earlier one left behind."""

from collections.abc import Collection, Sequence

from reviews.engine.config.suites import Suite
from reviews.engine.schema import OUTSIDE_ANY_TEST
from reviews.engine.wording import count
from reviews.runner.aside import Aside, T, cores, current_aside
from reviews.runner.attempt import Attempt
from reviews.runner.context import RunContext, Side
from reviews.runner.errors import Interrupted
from reviews.runner.frameworks.framework import IsolatesFiles
from reviews.runner.frameworks.registry import FRAMEWORKS
from reviews.runner.output import Transcript
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Case, Target
from reviews.runner.resuming import run_to_the_end
from reviews.runner.skipped_steps import SkippedSteps
from reviews.runner.suites import Suites
from reviews.runner.waiting import Patience

WHOLE_SUITE = Target("")


class Checkouts:
    def __init__(self, context: RunContext, suite: Suite, base: Suites, discovers: bool) -> None:
        self.context, self.suite, self._base = context, suite, base
        self.discovers = discovers
        self.precedes_whole = False
        self.isolates_files = isinstance(FRAMEWORKS[suite.framework or "command"], IsolatesFiles)
        self.left_out: Collection[str] = ()
        self._log = Transcript()
        self.patience = Patience()
        self.skipped = SkippedSteps(context, suite)
        self.is_one_commit = context.change.base.commit == context.change.head.commit

    @property
    def base_suite(self) -> Suite:
        """A detected suite takes settings from its package's scripts, which may differ on the base."""
        return self._base.by_name.get(self.suite.name, self.suite)

    @property
    def log(self) -> Transcript:
        return aside.log if (aside := current_aside()) else self._log

    @property
    def can_run_aside(self) -> bool:
        """A browser's tests, or an unknown tool's, may fail for want of a core."""
        is_light = FRAMEWORKS[self.suite.framework or "command"].PROGRESS != "none"
        return is_light and self.context.keeps_runs_apart and cores() > 1 and not self.is_one_commit

    def wait_for(self, aside: Aside[T]) -> T:
        return aside.result(self.log, self.context.log, self.context.check_cancelled)

    def new(self, side: Side, suite: Suite | None = None) -> PreparedSuite:
        suite = suite or (self.suite if side == "head" else self.base_suite)
        prepared = PreparedSuite(self.context, suite, side, self.log)
        prepared.discovers, prepared.left_out = self.discovers, self.left_out
        prepared.patience, prepared.precedes_whole = self.patience, self.precedes_whole
        if suite == self.suite or suite == self.base_suite:
            prepared.skipped = self.skipped
        return prepared

    def say(self, doing: str, targets: Sequence[Target], where: str = "") -> None:
        extent = count(len(targets), "file") if all(target.path for target in targets) else "the whole suite"
        self.context.say(f"{self.suite.name}: {doing} {extent} {where}".rstrip())


def run_in(side: PreparedSuite, targets: Sequence[Target], record: bool = False) -> Attempt:
    """An error beside the tests' own results becomes a case, to be retried and compared like any other."""
    attempt = run_to_the_end(side, targets, record)
    side.stop()
    cut = attempt.stopped
    if not (attempt.cases and cut and cut.in_own_code) or isinstance(cut, Interrupted):
        return attempt
    message = f"{cut.detail}\n\n{attempt.error}".strip()
    place = side.suite.folder or "."
    error = Case(place, OUTSIDE_ANY_TEST, "failed", "setup", cut.what, message, detail=attempt.error)
    return Attempt([*attempt.cases, error], listed=attempt.listed)
