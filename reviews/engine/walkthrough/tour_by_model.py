"""The question that makes a model write a Tour, and the checks on its answer."""

from reviews.engine.options import ReviewOptions
from reviews.engine.passes.answers import Cited
from reviews.engine.passes.conversation import Question
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.passes.validator import AnswerValidator
from reviews.engine.schema import QaReview
from reviews.engine.walkthrough.outline import Outline
from reviews.engine.walkthrough.prompt import WalkthroughPrompt, valid_paragraphs, valid_title
from reviews.engine.walkthrough.schema import (
    MAX_ANCHOR_LINES,
    MAX_STOP_ANCHORS,
    MAX_STOPS,
    Stop,
    StopAnchor,
    Tour,
)

MAX_TAKEAWAYS = 5


class LabelledLines(Cited):
    label: str = ""


class StopAnswer(AnswerSchema):
    anchors: list[LabelledLines]
    title: str
    gist: str
    detail: str
    transition: str = ""


class TourAnswer(AnswerSchema):
    intent: str
    before: str
    after: str
    stops: list[StopAnswer]
    key_takeaways: list[str]
    title: str
    greeting: str


def tour_question(
    system: str, outline: Outline, review: QaReview, options: ReviewOptions, by_rules: Tour
) -> Question[TourAnswer, Tour]:
    prompt = WalkthroughPrompt(
        outline, review, options, "Write the tour now, and answer with the JSON object."
    )
    return prompt.question(system, TourAnswer, _tour_fields, by_rules)


def _tour_fields(validator: AnswerValidator, answer: TourAnswer) -> dict[str, object]:
    if not 0 < len(answer.stops) <= MAX_STOPS:
        validator.errors.append(f"There are {len(answer.stops)} stops; a tour has 1 to {MAX_STOPS}.")
    takeaways = [text for said in answer.key_takeaways if (text := validator.prose("A takeaway", said))]
    if not takeaways:
        validator.errors.append("There are no key takeaways.")
    return {
        "title": valid_title(validator, "The title", answer.title),
        "greeting": validator.prose("The greeting", answer.greeting, required=True),
        "intent": valid_paragraphs(validator, "The intent", answer.intent),
        "before": validator.prose("`before`", answer.before, required=True),
        "after": validator.prose("`after`", answer.after, required=True),
        "key_takeaways": takeaways[:MAX_TAKEAWAYS],
        "stops": [_stop(validator, number, stop) for number, stop in enumerate(answer.stops, 1)],
    }


def _stop(validator: AnswerValidator, number: int, stop: StopAnswer) -> Stop:
    where = f"Stop {number}"
    if not stop.anchors:
        validator.errors.append(f"{where} has no anchor.")
    anchors = []
    for cited in stop.anchors[:MAX_STOP_ANCHORS]:
        shown = validator.cite(where, cited)
        if ref := shown and validator.on_the_change(shown):
            last = min(ref.line_end or ref.line, ref.line + MAX_ANCHOR_LINES - 1)
            label = validator.prose(where, cited.label)
            anchors.append(StopAnchor(file=ref.file, line=ref.line, line_end=last, label=label))
        elif shown:
            validator.errors.append(f"{where}: nothing changed at {shown}.")
    return Stop(
        title=valid_title(validator, f"The title of stop {number}", stop.title),
        gist=validator.prose(f"The gist of stop {number}", stop.gist, required=True),
        detail=valid_paragraphs(validator, f"The detail of stop {number}", stop.detail),
        transition=validator.prose(where, stop.transition),
        anchors=anchors,
    )
