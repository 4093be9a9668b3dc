"""The walkthrough step: a Guide or a Tour of an analysed change."""

from typing import TYPE_CHECKING, Any

from reviews.engine.analysis import Analysis
from reviews.engine.options import ReviewOptions
from reviews.engine.redact import redact_model
from reviews.engine.schema import QaReview
from reviews.engine.scope.unchecked import unread
from reviews.engine.walkthrough.by_rules import guide_by_rules, tour_by_rules
from reviews.engine.walkthrough.outline import Outline
from reviews.engine.walkthrough.ranges import changed_ranges, is_generated, misplaced
from reviews.engine.walkthrough.schema import Guide, Kind, Tour
from reviews.engine.wording import clip, count
from reviews.pipeline.progress import Log, Progress, silent
from reviews.pipeline.reading import bundled_prompt

if TYPE_CHECKING:
    from reviews.engine.passes.conversation import ModelSession, Question
    from reviews.engine.passes.model import Model

MAX_REASON_LENGTH = 400


class NoWalkthrough(Exception):
    """The message is one line that says why."""


def write_walkthrough(
    kind: Kind,
    analysis: Analysis,
    review: QaReview,
    options: ReviewOptions,
    model: "Model | None" = None,
    session: "ModelSession | None" = None,
    progress: Progress = silent,
) -> Guide | Tour:
    """By the rules when there is no model. A model's answer is used whole, or not at all."""
    with progress("outline") as log:
        outline, ranges = Outline(analysis), changed_ranges(analysis.change, analysis.scope)
        everything = [each for own in ranges.values() for each in own]
        log(f"{count(len(everything), 'changed range')} in {count(len(ranges), 'file')}")
        made: Guide | Tour = (guide_by_rules if kind == "guide" else tour_by_rules)(outline, ranges, review)
    if model and not all(map(is_generated, analysis.scope.files)):
        from reviews.engine.walkthrough.guide_by_model import guide_question
        from reviews.engine.walkthrough.tour_by_model import tour_question

        with progress("writing") as log:
            system = bundled_prompt(kind)
            question = (
                guide_question(system, outline, ranges, review, options, made)
                if isinstance(made, Guide)
                else tour_question(system, outline, review, options, made)
            )
            made = _ask(kind, model, question, session, log)
    if isinstance(made, Guide) and (wrong := misplaced(everything, made.chapters)):
        raise NoWalkthrough(f"{next(iter(wrong))} is not in exactly one chapter.")
    return redact_model(made.model_copy(update={"notes": [*made.notes, *unread(analysis.scope)]}))


def _ask(
    kind: Kind, model: "Model", question: "Question[Any, Any]", session: "ModelSession | None", log: Log
) -> Guide | Tour:
    from reviews.engine.passes.conversation import ModelSession, ask_model

    outcome = ask_model(model, question, session or ModelSession(), log)
    if outcome.failure or outcome.value is None:
        raise NoWalkthrough(outcome.failure)
    if outcome.errors:
        reason = clip(" ".join(outcome.errors), MAX_REASON_LENGTH)
        raise NoWalkthrough(
            f"The model's {kind} still failed its checks after {outcome.rounds} rounds. {reason}"
        )
    made: Guide | Tour = outcome.value
    return made.model_copy(update={"backend": model.backend, "model": model.name})
