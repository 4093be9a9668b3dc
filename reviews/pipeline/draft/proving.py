"""Runs drafts in the sandbox. Each suite is installed once on each side, for all of them."""

from contextlib import ExitStack

from reviews.engine.change import Snapshot
from reviews.engine.config.file import ReviewConfig
from reviews.engine.config.suites import Suite
from reviews.pipeline.draft.judging import Judgement, failure_to_start, judge
from reviews.runner.attempt import ERROR_LENGTH, Attempt
from reviews.runner.context import RunContext, Side
from reviews.runner.detect import SuiteFinder
from reviews.runner.errors import Stopped
from reviews.runner.output import both_ends
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Target

RUNS_A_SIDE = 2


class _WithDraft(Snapshot):
    """The head as it would be with the draft merged, so that the draft gets the suite that it will have."""

    def __init__(self, head: Snapshot, path: str, code: str) -> None:
        super().__init__(head.repository, head.commit)
        self.files = head.files | {path: "draft"}
        self._texts["draft"] = code


class Prover(ExitStack):
    def __init__(self, context: RunContext, config: ReviewConfig) -> None:
        super().__init__()
        self.context, self.config = context, config
        self._sides: dict[tuple[str, Side], PreparedSuite] = {}
        self._roots: set[str] = set()

    def suite_of(self, path: str, code: str) -> Suite | None:
        head = _WithDraft(self.context.change.head, path, code)
        return SuiteFinder(head, self.config.suites).assign([path])[path]

    def prove(self, path: str, code: str) -> Judgement:
        judgement = self._prove(path, code)
        output = self.context.mask(judgement.output)
        for root in self._roots:
            # A scratch folder's name would make the same error a new question to pay for.
            output = output.replace(f"{root}/", "")
        return judgement._replace(output=both_ends(output, ERROR_LENGTH))

    def _prove(self, path: str, code: str) -> Judgement:
        if not (suite := self.suite_of(path, code)):
            return Judgement("cannot_run", "No test runner was found for it. Name a suite in review.yml.")
        if self.context.options.suite_modes.get(suite.name, "run") != "run":
            return Judgement("cannot_run", f"The suite {suite.name} is set not to run here.")
        head = self._run(suite, "head", path, code)
        return failure_to_start(head[0]) or judge(head, self._run(suite, "base", path, code))

    def _run(self, suite: Suite, side: Side, path: str, code: str) -> list[Attempt]:
        if (suite.name, side) not in self._sides:
            self._sides[suite.name, side] = self.enter_context(PreparedSuite(self.context, suite, side))
        prepared = self._sides[suite.name, side]
        try:
            self._roots.add(prepared.installed().root)
            prepared.write({path: code})
        except Stopped as stopped:
            return [Attempt([], stopped, str(prepared.log)[-ERROR_LENGTH:])]
        attempts: list[Attempt] = []
        for number in range(1, RUNS_A_SIDE + 1):
            self.context.say(f"Running {path} on the {side} ({number} of {RUNS_A_SIDE})")
            attempt = prepared.run([Target(path)])
            # A suite that can only run whole also reports the tests that were there before.
            attempts.append(attempt._replace(cases=[case for case in attempt.cases if case.path == path]))
            if attempt.stopped or (side == "head" and failure_to_start(attempts[0])):
                break
        prepared.stop()  # the other side may want the same ports
        prepared.write({path: None})
        return attempts
