"""What a model is told for a Guide and a Tour alike, and the checks on its words that both share."""

import re
from collections.abc import Callable
from typing import TypeVar

from reviews.engine.limits import KB
from reviews.engine.options import ReviewOptions
from reviews.engine.passes import brief
from reviews.engine.passes.conversation import Question, Received, Validated
from reviews.engine.passes.paging import LISTS_SHARE, PagedPrompt, whole_diff
from reviews.engine.passes.prompt_text import bullets, joined, section
from reviews.engine.passes.structured_output import S
from reviews.engine.passes.validator import AnswerValidator
from reviews.engine.redact import redact
from reviews.engine.schema import QaReview
from reviews.engine.walkthrough.outline import Outline
from reviews.engine.walkthrough.schema import Walkthrough
from reviews.engine.wording import clip, listing

MAX_TITLE_LENGTH = 80
MAX_PARAGRAPHS = 3
W = TypeVar("W", bound=Walkthrough)


class WalkthroughPrompt:
    """The change in one message, so that both later rounds are left for corrections."""

    def __init__(self, outline: Outline, review: QaReview, options: ReviewOptions, task: str) -> None:
        analysis, size = outline.analysis, options.max_prompt_kb * KB
        share = size // LISTS_SHARE
        opening = brief.opening(analysis, options, share)
        risks = bullets([brief.describe(risk) for risk in review.shown_risks], share)
        closing = joined(
            brief.impact_section(analysis, share),
            section("Known risks", risks, "The reader sees these beside your text."),
            task,
        )
        diff = whole_diff(analysis, size)
        self.analysis = analysis
        self.paged = PagedPrompt(opening, closing, [], diff, size)
        sent = set(map(id, self.paged.pages[0]))
        unread = list(dict.fromkeys(passage.file for passage in diff if id(passage) not in sent))
        self.notes = [
            f"The change is larger than one prompt, so the model did not see all of {listing(unread)}."
        ] * bool(unread)

    def question(
        self, system: str, schema: type[S], fields: Callable[[AnswerValidator, S], dict[str, object]], base: W
    ) -> Question[S, W]:
        """`fields` validates an answer, and gives what it replaces in `base`."""

        def check(answer: S, received: Received) -> Validated[W]:
            validator = AnswerValidator(self.analysis, self.paged.lines_seen(received))
            written = base.model_copy(update={**fields(validator, answer), "notes": self.notes})
            return Validated(written, validator.errors)

        return Question(system, self.paged.messages, schema, check, "medium")


def valid_title(validator: AnswerValidator, where: str, text: str) -> str:
    return clip(validator.prose(where, text, required=True), MAX_TITLE_LENGTH)


def valid_paragraphs(validator: AnswerValidator, where: str, text: str) -> str:
    parts = re.split(r"\n\s*\n", redact(text).strip(), maxsplit=MAX_PARAGRAPHS - 1)
    return "\n\n".join(validator.prose(where, part, required=True) for part in parts)
