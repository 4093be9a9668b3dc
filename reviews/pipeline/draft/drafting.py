"""The draft step: write a test, review it for safety, run it, and repair it if it cannot run."""

import threading
from collections.abc import Collection
from functools import cache, partial
from typing import Literal, NamedTuple, Self

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.brief import write_brief
from reviews.engine.drafts.by_model import DraftWriter
from reviews.engine.drafts.placing import DraftPlace, place_test
from reviews.engine.drafts.records import DraftedTest, Scenario
from reviews.engine.drafts.safety import MAX_PATH_LENGTH, objections
from reviews.engine.drafts.skeleton import write_skeleton
from reviews.engine.drafts.unwritten import earlier_copy
from reviews.engine.hunk_links import FileHunk
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.limits import MAX_DRAFT_BYTES
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.conversation import ModelSession
from reviews.engine.passes.model import Model
from reviews.engine.passes.prompt_text import escape_hidden, inline
from reviews.engine.redact import redact
from reviews.engine.schema import TestRun
from reviews.pipeline.draft.proving import Prover
from reviews.pipeline.draft.trees import is_in_code, tree_of
from reviews.pipeline.hunk_tests import HunkTests
from reviews.pipeline.progress import Log
from reviews.pipeline.reading import bundled_prompt
from reviews.repos.ranges import git_of
from reviews.runner.context import RunContext
from reviews.runner.options import RunOptions

MAX_REPAIRS = 2
NOT_RUN = "It has not run yet."


class Step(NamedTuple):
    draft: DraftedTest
    next: Literal["run", "repair", ""] = ""


class Drafter:
    """With no model it writes skeletons. `withheld` says why no code may run, if none may.

    Only `write` and `repair` ask the model, and only `run` needs the sandbox.
    """

    def __init__(
        self,
        analysis: Analysis,
        options: ReviewOptions,
        run_options: RunOptions,
        model: Model | None,
        session: ModelSession,
        log: Log = lambda line: None,
        cancel: threading.Event | None = None,
        withheld: str = "",
        tested: TestRun | None = None,
    ) -> None:
        change, git = analysis.change, git_of(analysis.change)
        self.analysis, self.options, self.log, self.withheld = analysis, options, log, withheld
        self._context = RunContext(change, git, run_options, log, cancel)
        self._prover = Prover(self._context, analysis.config)
        self._recorded = HunkTests(change.head, tested, run_options)
        self._tree = tree_of(git, change.head.commit, change.base.commit, change.base_tip.commit)
        self._taken: Collection[str] = ()
        in_code = cache(partial(is_in_code, git, (change.head.commit, change.base.commit)))
        self._writer = model and DraftWriter(
            model, bundled_prompt("test_writer"), session, self._objections, in_code
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._prover.close()

    @property
    def failure(self) -> str:
        """Why the model last failed, if it has."""
        return self._writer.failure if self._writer else ""

    @property
    def is_cut_off(self) -> bool:
        return bool(self._writer and self._writer.is_cut_off)

    def draft(self, scenario: Scenario, taken: Collection[str] = ()) -> DraftedTest:
        """Every step in one go. `taken` holds the paths of the other drafts."""
        step = self.write(scenario, taken)
        while step.next:
            step = (self.run if step.next == "run" else self.repair)(step.draft, taken)
        return step.draft

    def write(self, scenario: Scenario, taken: Collection[str] = ()) -> Step:
        self._taken = taken
        self._context.say(f"Drafting: {scenario.title}")
        unwritten = partial(DraftedTest, scenario=scenario, result="not_written")
        if not (place := self._place(scenario)):
            reason = "Tests are drafted in Python, JavaScript and TypeScript, and none is near this change."
            return Step(unwritten(reason=reason))
        if self._writer:
            written = self._writer.write(self._brief(scenario, place), self.log)
            if written.failure:
                return Step(DraftedTest(scenario=scenario, result="failed", reason=written.failure))
            if written.declined:
                return Step(unwritten(reason=written.declined))
            return self._checked(scenario, written.path, written.code, written.objections)
        suite = self._prover.suite_of(place.path, self._example(place))
        framework, root = (suite.framework or "", suite.folder) if suite else ("", "")
        code = write_skeleton(self.analysis, scenario, place, framework, root)
        if path := earlier_copy(self.analysis, code):
            reason = f"This skeleton is in the repository already. Fill in {inline(path)}."
            return Step(unwritten(path=path, reason=reason))
        return self._checked(scenario, place.path, code)

    def run(self, draft: DraftedTest, taken: Collection[str] = ()) -> Step:
        self._taken = taken
        step = self._checked(draft.scenario, draft.path, draft.code, repairs=draft.repairs)
        if not step.next:
            return step
        result, reason, output, is_repairable = self._prover.prove(draft.path, draft.code)
        ran = draft.model_copy(update={"result": result, "reason": reason, "output": output})
        return Step(ran, "repair" if is_repairable and draft.repairs < MAX_REPAIRS else "")

    def repair(self, draft: DraftedTest, taken: Collection[str] = ()) -> Step:
        self._taken = taken
        if not self._writer or not (place := self._place(draft.scenario)):
            return Step(draft)
        self._context.say(f"Repairing {draft.path}")
        written = self._writer.repair(self._brief(draft.scenario, place), draft, self.log)
        if written.code and not written.objections:
            return self._checked(draft.scenario, written.path, written.code, repairs=draft.repairs + 1)
        why = written.failure or written.declined
        why = why or "A repair was turned away, since it checked less or was not safe."
        return Step(draft.model_copy(update={"reason": f"{draft.reason} {why}"}))

    def _place(self, scenario: Scenario) -> DraftPlace | None:
        """A test that gets to the code already is the best example of how to get there."""
        at = scenario.at
        file = self.analysis.scope.by_path.get(at.file if at else next(iter(scenario.files), ""))
        hunks = file.behavioural_hunks if file else []
        hunk = next((hunk for hunk in hunks if not at or at.line in hunk.anchors), None)
        tests = self._recorded.of(FileHunk(file, hunk)) if file and hunk else None
        return place_test(self.analysis, scenario, self._taken, {test.path for test in tests or ()})

    def _brief(self, scenario: Scenario, place: DraftPlace) -> str:
        suite = self._prover.suite_of(place.path, self._example(place))
        return write_brief(self.analysis, self.options, scenario, place, suite)

    def _checked(
        self, scenario: Scenario, path: str, code: str, found: Collection[str] = (), repairs: int = 0
    ) -> Step:
        """All that can be said of a file without running it. `found` are objections already known."""
        if found := found or self._objections(path, code):
            return Step(self._refused(scenario, path, code, found))
        draft = partial(DraftedTest, scenario=scenario, path=path, code=code, repairs=repairs)
        if read_test_code(path, code).is_skeleton:
            return Step(draft(result="not_written", reason="It is a skeleton: skipped, and never a pass."))
        if self.withheld:
            return Step(draft(result="cannot_run", reason=self.withheld))
        return Step(draft(result="cannot_run", reason=NOT_RUN), "run")

    def _objections(self, path: str, code: str) -> list[str]:
        if path.casefold() in map(str.casefold, self._taken):
            return ["Another draft has that path."]
        return objections(path, code, self._tree, self._context.mask)

    def _refused(self, scenario: Scenario, path: str, code: str, found: Collection[str]) -> DraftedTest:
        """Its text is kept, without secrets, so that a person can see it and mend it."""
        path, code = (redact(self._context.mask(text)) for text in (inline(path), escape_hidden(code)))
        return DraftedTest(
            scenario=scenario,
            path=path[:MAX_PATH_LENGTH],
            code=code[:MAX_DRAFT_BYTES],
            result="refused",
            reason=" ".join(found),
        )

    def _example(self, place: DraftPlace) -> str:
        return self.analysis.change.head.text(place.example) or ""
