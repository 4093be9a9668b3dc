"""What a review.yml, or the proposal for one, did when it was tried. A trial is never evidence."""

from collections import Counter
from typing import Literal, NamedTuple, Self

from reviews.engine.schema import Maybe, Part, SuiteRun, TestRun

Origin = Literal["proposal", "repository", "pasted"]


class AppTrial(Part):
    command: str
    status: Maybe[int] = None  # what / answered, once the app had started
    cause: str = ""  # why it is of no use; empty if it works
    log: str = ""
    is_optional: bool = False  # only proposed, so no review depends on it


class Repair(Part):
    """A model's change to the settings. It has a `config` only if more tests passed with it."""

    config: str = ""
    diff: str = ""
    reason: str = ""  # the model's, or else why nothing is offered
    passed_before: int = 0
    passed_after: int = 0
    works: bool = False  # every suite runs with it
    notes: list[str] = []


class Tally(NamedTuple):
    suite: SuiteRun
    skipped: int
    passed: int
    failed: int
    not_run: int
    cause: str

    @property
    def works(self) -> bool:
        """A test that fails is the project's own matter. One that cannot run is the set-up's."""
        return self.suite.mode is not None or (self.suite.outcome == "ran" and not self.cause)

    @property
    def state(self) -> str:
        if self.suite.mode:
            return "skipped"
        return "passed" if self.works and not self.failed else "incomplete"


class Trial(TestRun):
    commit: str = ""
    origin: Origin = "pasted"
    config: str = ""  # the text that was tried, or the proposal as it should be committed
    app: Maybe[AppTrial] = None
    repair: Maybe[Repair] = None

    @property
    def tallies(self) -> list[Tally]:
        counts = Counter((case.suite, case.result) for case in self.cases)
        tallies = []
        for suite in self.suites:
            passed = counts[suite.name, "passed"] + counts[suite.name, "flaky"]
            failed, not_run = counts[suite.name, "failed"], counts[suite.name, "not_run"]
            cause = self._cause(suite, passed, not_run)
            tallies.append(Tally(suite, counts[suite.name, "skipped"], passed, failed, not_run, cause))
        return tallies

    @property
    def passed(self) -> int:
        return sum(tally.passed for tally in self.tallies)

    @property
    def works(self) -> bool:
        return self.passed > 0 and all(tally.works for tally in self.tallies)

    @property
    def problem(self) -> str:
        """The first reason that a review with these settings would be incomplete."""
        problems = [f"{tally.suite.name}: {tally.cause}" for tally in self.tallies if not tally.works]
        if self.app and not self.app.is_optional:
            problems.append(self.app.cause)
        return next(filter(None, problems), "")

    @property
    def can_be_repaired(self) -> bool:
        """With no log, as where there is no sandbox, no setting is at fault."""
        return any(tally.suite.log and not tally.works for tally in self.tallies)

    def without_texts(self) -> Self:
        """The counts and causes, for those who may not read the settings and their logs."""
        return self.model_copy(
            update={
                "config": "",
                "repair": None,
                "suites": [suite.model_copy(update={"log": ""}) for suite in self.suites],
                "app": self.app and self.app.model_copy(update={"log": "", "command": ""}),
            }
        )

    def _cause(self, suite: SuiteRun, passed: int, not_run: int) -> str:
        if suite.outcome != "ran":
            return " ".join(filter(None, (suite.detail, suite.error)))
        if passed and not not_run:
            return ""
        lead = f"{suite.name}: "
        reasons = (line.removeprefix(lead) for line in self.missing if line.startswith(lead))
        reason = next(reasons, "Some tests could not run." if not_run else "No test passed.")
        return f"{reason} {suite.error or ''}".strip()
