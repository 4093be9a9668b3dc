"""A Guide or a Tour as a plain run of headings, text and lines, for the formats that are one document."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviews.engine.schema import QaReview
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.walkthrough.findings import findings_on
from reviews.engine.walkthrough.ranges import spans_of
from reviews.engine.walkthrough.schema import Anchor, Chapter, Guide, Tour
from reviews.engine.wording import count
from reviews.render.excerpts import Line, excerpt, near_changes, showable, whole_file, why_no_lines


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    quiet: bool = False


class Points(NamedTuple):
    items: Sequence[str]
    to_tick: bool = False


class Lines(NamedTuple):
    file: FileScope
    lines: Sequence[Line]  # empty for a file that has none, or is generated
    total: int


Piece = Heading | Paragraph | Points | Lines


def pieces_of(made: Guide | Tour, review: QaReview, scope: ChangeScope) -> Iterator[Piece]:
    """All but the title."""
    author = "rules" if made.backend == "rules" else made.model or made.backend
    yield Paragraph(
        f"A {type(made).__name__.lower()} to {made.base[:7]}..{made.head[:7]}, by {author}.", True
    )
    yield from map(Paragraph, made.notes)
    if isinstance(made, Tour):
        yield from _tour(made, review, scope)
        return
    yield from _paragraphs(made.intent)
    for number, (chapter, spans) in enumerate(zip(made.chapters, spans_of(made.chapters), strict=True), 1):
        yield Heading(f"{number}. {chapter.title}")
        yield from _chapter(chapter, spans, review, scope)


def _chapter(
    chapter: Chapter, spans: Sequence[Anchor], review: QaReview, scope: ChangeScope
) -> Iterator[Piece]:
    yield Paragraph(
        f"{count(len(chapter.files), 'file')}, +{chapter.additions:,} −{chapter.deletions:,}", True
    )
    yield from _paragraphs(chapter.explanation)
    found = findings_on(((span.file, span.line, span.line_end) for span in spans), review)
    points = [
        *(f"{risk.severity.capitalize()} risk: {risk.title} (`{risk.evidence[0]}`)" for risk in found.risks),
        *(f"Test at risk: `{test.label}`. {test.reason}" for test in found.tests_at_risk),
        *(f"To test ({test.priority}): {test.scenario}" for test in found.what_to_test),
    ]
    if points:
        yield Points(points)
    for span in spans:
        file = scope.by_path[span.file]
        lines = [] if chapter.generated or not file.hunks else whole_file(file)
        yield Lines(file, showable(near_changes(lines, span.ref)), len(lines))


def _tour(tour: Tour, review: QaReview, scope: ChangeScope) -> Iterator[Piece]:
    yield from _paragraphs(f"{tour.greeting}\n\n{tour.intent}")
    yield Points([f"Before: {tour.before}", f"After: {tour.after}"])
    yield from (Heading("Key takeaways"), Points(tour.key_takeaways))
    for number, stop in enumerate(tour.stops, 1):
        yield Heading(f"{number}. {stop.title}")
        yield from _paragraphs(f"{stop.gist}\n\n{stop.detail}")
        for anchor in stop.anchors:
            file = scope.by_path[anchor.file]
            lines = whole_file(file) if file.hunks else []
            yield from _paragraphs(anchor.label, quiet=True)
            yield Lines(file, showable(excerpt(lines, anchor.ref)), len(lines))
        yield from _paragraphs(stop.transition, quiet=True)
    yield Heading("Checklist")
    items = [f"{item.scenario} ({item.priority})" for item in review.what_to_test]
    yield Points(items, to_tick=True) if items else Paragraph("The review suggested nothing to test.")


def _paragraphs(text: str, quiet: bool = False) -> Iterator[Paragraph]:
    return (Paragraph(part, quiet) for part in text.split("\n\n") if part)


def why_empty(file: FileScope) -> str:
    return "Its lines are left out, as it is generated or ignored." if file.hunks else why_no_lines(file)
