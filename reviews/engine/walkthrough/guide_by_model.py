"""The question that makes a model write a Guide, and the checks on its answer."""

from collections.abc import Iterable, Sequence

from reviews.engine.limits import KB
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.answers import Cited
from reviews.engine.passes.conversation import Question
from reviews.engine.passes.prompt_text import bullets, inline, joined, section, size_of
from reviews.engine.passes.structured_output import AnswerSchema
from reviews.engine.passes.validator import AnswerValidator
from reviews.engine.schema import QaReview
from reviews.engine.walkthrough.outline import Outline
from reviews.engine.walkthrough.prompt import WalkthroughPrompt, valid_paragraphs, valid_title
from reviews.engine.walkthrough.ranges import Ranges, is_generated, misplaced
from reviews.engine.walkthrough.schema import (
    MAX_CHAPTERS,
    ChangedRange,
    Chapter,
    Guide,
)
from reviews.engine.wording import count, listing

MAX_FILES_TO_PLACE = 300  # an answer has to name each one
MAX_RANGES_LISTED = 30  # for one file
RANGES_SHARE = 4  # their list takes at most this fraction of the message
MAX_MISPLACED_NAMED = 40


class ChapterAnswer(AnswerSchema):
    anchors: list[Cited]
    title: str
    explanation: str


class GuideAnswer(AnswerSchema):
    intent: str
    chapters: list[ChapterAnswer]
    title: str


def guide_question(
    system: str, outline: Outline, ranges: Ranges, review: QaReview, options: ReviewOptions, by_rules: Guide
) -> Question[GuideAnswer, Guide]:
    listed = _ranges_listed(outline, ranges, options.max_prompt_kb * KB // RANGES_SHARE)
    to_place = {path: ranges[path] for path in listed}
    last = _left_to_scripts(by_rules, to_place)
    most = MAX_CHAPTERS - len(last)
    lead = "Each of these belongs in exactly one chapter. Other changed files are placed for you."
    task = joined(
        section("Ranges to place", bullets(list(listed.values())), lead),
        f"Write the guide now, in at most {most} chapters, and answer with the JSON object.",
    )

    def fields(validator: AnswerValidator, answer: GuideAnswer) -> dict[str, object]:
        if not answer.chapters:
            validator.errors.append("There are no chapters.")
        chapters = [
            Chapter(
                title=valid_title(validator, f"The title of chapter {number}", chapter.title),
                explanation=valid_paragraphs(
                    validator, f"The explanation of chapter {number}", chapter.explanation
                ),
                anchors=_claimed(validator, f"Chapter {number}", chapter.anchors, to_place),
            )
            for number, chapter in enumerate(answer.chapters, 1)
        ]
        validator.errors += _placement_errors([each for own in to_place.values() for each in own], chapters)
        chapters = [chapter for chapter in chapters if chapter.anchors]
        if len(chapters) > most:
            validator.errors.append(f"There are {len(chapters)} chapters. Join some, to have {most} at most.")
        return {
            "title": valid_title(validator, "The title", answer.title),
            "intent": valid_paragraphs(validator, "The intent", answer.intent),
            "chapters": [*chapters, *last],
        }

    return WalkthroughPrompt(outline, review, options, task).question(system, GuideAnswer, fields, by_rules)


def _ranges_listed(outline: Outline, ranges: Ranges, room: int) -> dict[str, str]:
    """A line for each file that the model is to place. Where not all fit, code comes before its support."""
    listed: dict[str, str] = {}
    paths = [path for path, file in outline.files.items() if not is_generated(file)]
    paths.sort(key=lambda path: (outline.layers[path], -outline.weights[path]))
    for path in paths[:MAX_FILES_TO_PLACE]:
        lines = listing([f"{each.line}-{each.line_end}" for each in ranges[path]], MAX_RANGES_LISTED)
        entry = f"{path}: {lines}"
        room -= size_of(inline(entry)) + 3
        if room < 0 and listed:
            break
        listed[path] = entry
    return dict(sorted(listed.items()))


def _left_to_scripts(by_rules: Guide, to_place: Ranges) -> list[Chapter]:
    written = [chapter for chapter in by_rules.chapters if not chapter.generated]
    rest = [anchor for chapter in written for anchor in chapter.anchors if anchor.file not in to_place]
    files = count(len({anchor.file for anchor in rest}), "more file")
    explanation = f"The change was too large for the model to sort all of it. This is the rest: {files}."
    overflow = [Chapter(title="Not sorted", explanation=explanation, anchors=rest)] if rest else []
    return overflow + [chapter for chapter in by_rules.chapters if chapter.generated]


def _claimed(
    validator: AnswerValidator, where: str, anchors: Iterable[Cited], to_place: Ranges
) -> list[ChangedRange]:
    """An anchor takes every range that it touches, and line 0 takes the whole file."""
    claimed: dict[str, set[ChangedRange]] = {}
    for cited in anchors:
        path = validator.path(cited.file)
        if path not in validator.analysis.scope.by_path:
            validator.errors.append(f"{where}: {cited.file} is not a changed file.")
        elif path in to_place:
            last = max(cited.line, cited.line_end)
            touched = [
                each
                for each in to_place[path]
                if not last or not each.line or (each.line <= last and cited.line <= each.line_end)
            ]
            if not touched:
                validator.errors.append(f"{where}: nothing changed at {path}:{cited.line}-{last}.")
            claimed.setdefault(path, set()).update(touched)
    return [each for own in claimed.values() for each in sorted(own, key=lambda each: each.line)]


def _placement_errors(ranges: Sequence[ChangedRange], chapters: Sequence[Chapter]) -> list[str]:
    wrong = misplaced(ranges, chapters)
    missing = [str(each) for each, numbers in wrong.items() if not numbers]
    errors = [f"No chapter holds {listing(missing, MAX_MISPLACED_NAMED)}."] if missing and chapters else []
    return errors + [
        f"{each} is in chapters {listing([str(number) for number in numbers])}. Keep it in one."
        for each, numbers in wrong.items()
        if numbers
    ]
