"""Notes on risky lines, for a check run. GitHub shows them as plain text."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from reviews.engine.schema import PR_BODY, CodeRef, QaReview, Risk, Severity, at_least
from reviews.engine.verdict import seen_passing
from reviews.engine.wording import clip
from reviews.render.text import one_line, printable

MAX_ANNOTATIONS = 200
MAX_TITLE_LENGTH = 255
MAX_MESSAGE_LENGTH = 4000

Level = Literal["notice", "warning", "failure"]


class LineNote(NamedTuple):
    path: str
    start_line: int
    end_line: int
    annotation_level: Level
    title: str
    message: str


def annotations(review: QaReview, block_on: Severity | None = None) -> list[LineNote]:
    notes = (
        LineNote(
            ref.file,
            ref.line,
            max(ref.line, ref.line_end or 0),
            level,
            clip(one_line(title).strip(), MAX_TITLE_LENGTH),
            clip(printable(message).strip(), MAX_MESSAGE_LENGTH),
        )
        for ref, level, title, message in _candidates(review, block_on)
        if ref.line and ref.file != PR_BODY  # a removed file has no line to mark
    )
    return list(islice(notes, MAX_ANNOTATIONS))


def _candidates(review: QaReview, block_on: Severity | None) -> Iterator[tuple[CodeRef, Level, str, str]]:
    for risk in review.risks:
        if risk.dismissed or risk.severity == "low" or not risk.evidence:
            continue
        if risk.confirmed:
            tests = [f"Test: {test.scenario}" for test in review.what_to_test if risk.id in test.risk_ids]
            yield risk.evidence[0], _level(risk, block_on), risk.title, "\n".join([risk.why, *tests[:1]])
        elif risk.verifier.status == "uncertain" and at_least(risk.severity, review.show_from):
            doubt = f"Verifier could not confirm: {risk.verifier.missing or risk.verifier.reason}"
            yield risk.evidence[0], "notice", f"Check: {risk.title}", f"{risk.why}\n{doubt}"
    for test in review.tests_at_risk:
        if test.evidence and not seen_passing(test):
            yield test.evidence, "notice", f"Test at risk: {test.path}", test.reason


def _level(risk: Risk, block_on: Severity | None) -> Level:
    if block_on and at_least(risk.severity, block_on):
        return "failure"
    return "warning" if at_least(risk.severity, "high") else "notice"
