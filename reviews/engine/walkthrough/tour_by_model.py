"""The question that makes a model write a Tour, and the checks on its answer."""

from reviews.engine.options import ReviewOptions
from reviews.engine.passes.answers import Cited
from reviews.engine.passes.checker import Checker
from reviews.engine.passes.converse import Checked, Heard, Question
from reviews.engine.passes.shape import Shape
from reviews.engine.schema import QaReview
from reviews.engine.walkthrough.briefing import Briefing, checked_paragraphs, checked_title
from reviews.engine.walkthrough.outline import Outline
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


class StopAnswer(Shape):
    anchors: list[LabelledLines]
    title: str
    gist: str
    detail: str
    transition: str = ""


class TourAnswer(Shape):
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
    briefing = Briefing(outline, review, options, "Write the tour now, and answer with the JSON object.")

    def check(answer: TourAnswer, heard: Heard) -> Checked[Tour]:
        checker = briefing.checker(heard)
        if not 0 < len(answer.stops) <= MAX_STOPS:
            checker.errors.append(f"There are {len(answer.stops)} stops; a tour has 1 to {MAX_STOPS}.")
        takeaways = [text for said in answer.key_takeaways if (text := checker.prose("A takeaway", said))]
        if not takeaways:
            checker.errors.append("There are no key takeaways.")
        written = {
            "title": checked_title(checker, "The title", answer.title),
            "greeting": checker.prose("The greeting", answer.greeting, required=True),
            "intent": checked_paragraphs(checker, "The intent", answer.intent),
            "before": checker.prose("`before`", answer.before, required=True),
            "after": checker.prose("`after`", answer.after, required=True),
            "key_takeaways": takeaways[:MAX_TAKEAWAYS],
            "stops": [_stop(checker, number, stop) for number, stop in enumerate(answer.stops, 1)],
            "notes": briefing.notes,
        }
        return Checked(by_rules.model_copy(update=written), checker.errors)

    return Question(system, briefing.delivery.messages, TourAnswer, check, "medium")


def _stop(checker: Checker, number: int, stop: StopAnswer) -> Stop:
    where = f"Stop {number}"
    if not stop.anchors:
        checker.errors.append(f"{where} has no anchor.")
    anchors = []
    for cited in stop.anchors[:MAX_STOP_ANCHORS]:
        shown = checker.cite(where, cited)
        if ref := shown and checker.on_the_change(shown):
            last = min(ref.line_end or ref.line, ref.line + MAX_ANCHOR_LINES - 1)
            label = checker.prose(where, cited.label)
            anchors.append(StopAnchor(file=ref.file, line=ref.line, line_end=last, label=label))
        elif shown:
            checker.errors.append(f"{where}: nothing changed at {shown}.")
    return Stop(
        title=checked_title(checker, f"The title of stop {number}", stop.title),
        gist=checker.prose(f"The gist of stop {number}", stop.gist, required=True),
        detail=checked_paragraphs(checker, f"The detail of stop {number}", stop.detail),
        transition=checker.prose(where, stop.transition),
        anchors=anchors,
    )
