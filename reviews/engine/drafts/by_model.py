"""Asks a model for a test file, and for the repair of one that cannot run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from reviews.engine.drafts.locators import unknown_locators
from reviews.engine.drafts.records import DraftedTest
from reviews.engine.drafts.repairs import repair_objections
from reviews.engine.passes.conversation import ModelSession, Question, Received, Validated, ask_model
from reviews.engine.passes.model import Model
from reviews.engine.passes.prompt_text import joined, section
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.redact import redact
from reviews.engine.wording import clip


class TestFileAnswer(AnswerSchema):
    reasoning: str = ""
    path: str
    code: str


class ModelDraft(NamedTuple):
    path: str = ""
    code: str = ""
    objections: tuple[str, ...] = ()  # the checks that it still fails
    declined: str = ""  # why the model chose to write no file
    failure: str = ""  # why there is no answer to read


def as_saved(code: str) -> str:
    """With the line ends and the last line break that git expects."""
    return code.removeprefix("\ufeff").replace("\r\n", "\n").rstrip() + "\n"


@dataclass
class DraftWriter:
    model: Model
    system: str
    session: ModelSession
    objections: Callable[[str, str], list[str]]  # the safety review of a path and its code
    is_in_code: Callable[[str], bool]
    failure: str = ""  # the latest
    is_cut_off: bool = False  # a call got no reply at all, so no more are made

    def write(self, brief: str, log: Callable[[str], None]) -> ModelDraft:
        return self._ask(brief, None, log)

    def repair(self, brief: str, draft: DraftedTest, log: Callable[[str], None]) -> ModelDraft:
        message = joined(
            brief,
            section("Your earlier draft", f"### {draft.path}\n{draft.code}"),
            section(
                "Why it could not run", joined(draft.reason, draft.output), f"Repair {draft.repairs + 1}."
            ),
        )
        return self._ask(message, draft, log)

    def _ask(self, message: str, earlier: DraftedTest | None, log: Callable[[str], None]) -> ModelDraft:
        if self.is_cut_off:
            return ModelDraft(failure=self.failure)
        question = Question(self.system, [message], TestFileAnswer, partial(self._check, earlier))
        outcome = ask_model(self.model, question, self.session, log)
        if outcome.failure:
            self.failure, self.is_cut_off = outcome.failure, not outcome.rounds
        return outcome.value or ModelDraft(failure=outcome.failure)

    def _check(
        self, earlier: DraftedTest | None, answer: TestFileAnswer, received: Received
    ) -> Validated[ModelDraft]:
        if not answer.code.strip():
            why = clip(" ".join(redact(answer.reasoning).split()), 300)
            return Validated(ModelDraft(declined=f"The model wrote no test. {why}".strip()))
        path, code = answer.path.strip().removeprefix("./"), as_saved(answer.code)
        errors = self.objections(path, code)
        if not errors:
            errors += [
                f"No locator {redact(text)!r} is in the repository's code."
                for text in unknown_locators(code, self.is_in_code)
            ]
        if earlier and not errors:
            errors += repair_objections(earlier.path, earlier.code, path, code)
        return Validated(ModelDraft(path, code, tuple(errors)), errors)
