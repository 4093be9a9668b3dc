"""The draft step: write a test, review it for safety, run it, and repair it if it cannot run."""

import threading
from collections.abc import Collection
from functools import cache, partial
from typing import Self

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.assertions import read_checks
from reviews.engine.drafts.brief import write_brief
from reviews.engine.drafts.by_model import Writer
from reviews.engine.drafts.placing import Place, place_test
from reviews.engine.drafts.records import DraftedTest, Scenario
from reviews.engine.drafts.safety import MAX_PATH_LENGTH, objections
from reviews.engine.drafts.skeleton import write_skeleton
from reviews.engine.drafts.unwritten import earlier_copy
from reviews.engine.limits import MAX_DRAFT_BYTES
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.converse import Session
from reviews.engine.passes.fence import inline, visible
from reviews.engine.passes.model import Model
from reviews.engine.redact import redact
from reviews.pipeline.draft.proving import Prover
from reviews.pipeline.draft.trees import is_in_code, tree_of
from reviews.pipeline.progress import Log
from reviews.pipeline.reading import bundled_prompt
from reviews.repos.ranges import git_of
from reviews.runner.bench import Bench
from reviews.runner.options import RunOptions

MAX_REPAIRS = 2


class Drafter:
    """With no model it writes skeletons. `withheld` says why no code may run, if none may."""

    def __init__(
        self,
        analysis: Analysis,
        options: ReviewOptions,
        run_options: RunOptions,
        model: Model | None,
        session: Session,
        log: Log = lambda line: None,
        cancel: threading.Event | None = None,
        withheld: str = "",
    ) -> None:
        change, git = analysis.change, git_of(analysis.change)
        self.analysis, self.options, self.log, self.withheld = analysis, options, log, withheld
        self._bench = Bench(change, git, run_options, log, cancel)
        self._prover = Prover(self._bench, analysis.config)
        self._tree = tree_of(git, change.head.commit, change.base.commit, change.base_tip.commit)
        self._taken: Collection[str] = ()
        in_code = cache(partial(is_in_code, git, (change.head.commit, change.base.commit)))
        self._writer = model and Writer(
            model, bundled_prompt("test_writer"), session, self._objections, in_code
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._prover.close()

    def draft(self, scenario: Scenario, taken: Collection[str] = ()) -> DraftedTest:
        """`taken` holds the paths of the other drafts."""
        self._taken = taken
        self._bench.say(f"Drafting: {scenario.title}")
        if not (place := place_test(self.analysis, scenario, taken)):
            reason = "Tests are drafted in Python, JavaScript and TypeScript, and none is near this change."
            return DraftedTest(scenario=scenario, result="not_written", reason=reason)
        if self._writer:
            return self._by_model(self._writer, scenario, place)
        suite = self._prover.suite_of(place.path, self._example(place))
        framework, root = (suite.framework or "", suite.folder) if suite else ("", "")
        code = write_skeleton(self.analysis, scenario, place, framework, root)
        if path := earlier_copy(self.analysis, code):
            reason = f"This skeleton is in the repository already. Fill in {inline(path)}."
            return DraftedTest(scenario=scenario, path=path, result="not_written", reason=reason)
        return self.prove(scenario, place.path, code, taken)

    def prove(self, scenario: Scenario, path: str, code: str, taken: Collection[str] = ()) -> DraftedTest:
        """For a file that a person wrote or edited, which is never repaired."""
        self._taken = taken
        if found := self._objections(path, code):
            return self._refused(scenario, path, code, found)
        return self._run(scenario, path, code)[0]

    def _by_model(self, writer: Writer, scenario: Scenario, place: Place) -> DraftedTest:
        suite = self._prover.suite_of(place.path, self._example(place))
        brief = write_brief(self.analysis, self.options, scenario, place, suite)
        written = writer.write(brief, self.log)
        if written.failure:
            return DraftedTest(scenario=scenario, result="not_written", reason=written.failure)
        if written.objections:
            return self._refused(scenario, written.path, written.code, written.objections)
        draft, is_repairable = self._run(scenario, written.path, written.code)
        while is_repairable and draft.repairs < MAX_REPAIRS:
            self._bench.say(f"Repairing {draft.path}")
            written = writer.repair(brief, draft, self.log)
            if written.failure or written.objections:
                why = written.failure or "A repair was turned away, since it checked less or was not safe."
                return draft.model_copy(update={"reason": f"{draft.reason} {why}"})
            repaired, is_repairable = self._run(scenario, written.path, written.code)
            draft = repaired.model_copy(update={"repairs": draft.repairs + 1})
        return draft

    def _run(self, scenario: Scenario, path: str, code: str) -> tuple[DraftedTest, bool]:
        draft = partial(DraftedTest, scenario=scenario, path=path, code=code)
        if read_checks(path, code).is_skeleton:
            return draft(result="not_written", reason="It is a skeleton: skipped, and never a pass."), False
        if self.withheld:
            return draft(result="cannot_run", reason=self.withheld), False
        result, reason, output, is_repairable = self._prover.prove(path, code)
        return draft(result=result, reason=reason, output=output), is_repairable

    def _objections(self, path: str, code: str) -> list[str]:
        if path.casefold() in map(str.casefold, self._taken):
            return ["Another draft has that path."]
        return objections(path, code, self._tree, self._bench.mask)

    def _refused(self, scenario: Scenario, path: str, code: str, found: Collection[str]) -> DraftedTest:
        """Its text is kept, without secrets, so that a person can see it and mend it."""
        path, code = (redact(self._bench.mask(text)) for text in (inline(path), visible(code)))
        return DraftedTest(
            scenario=scenario,
            path=path[:MAX_PATH_LENGTH],
            code=code[:MAX_DRAFT_BYTES],
            result="refused",
            reason=" ".join(found),
        )

    def _example(self, place: Place) -> str:
        return self.analysis.change.head.text(place.example) or ""
