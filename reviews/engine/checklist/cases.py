"""A changed branch as a case to try. It joins the checklist only once coverage shows that no test took it."""

import re
from collections.abc import Iterator, Sequence

from reviews.engine.checklist.conditions import condition_in_words
from reviews.engine.checklist.messages import message_in
from reviews.engine.checklist.phrases import name_of, says, steps_to
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.schema import CodeRef

MAX_CASES = 3
MAX_FILES = 5


def case_checks(reading: Reading, listed: Sequence[Suggestion]) -> list[Suggestion]:
    return [case for _, case in zip(range(MAX_CASES), _cases(reading, listed), strict=False)]


def _cases(reading: Reading, listed: Sequence[Suggestion]) -> Iterator[Suggestion]:
    tried = [ref for each in listed if each.identity[0] != "intent" for ref in each.lines]
    said_already = set()
    for file in reading.screens.files[:MAX_FILES]:
        for branch in reading.branches(file):
            said = condition_in_words(branch.condition) if branch.first in file.changed else ""
            ref = CodeRef(file=file.path, line=min(branch.first + 1, branch.last), line_end=branch.last)
            is_tried = any(
                each.file == ref.file and branch.first <= each.line <= branch.last for each in tried
            )
            message = message_in(branch.exit)
            # Whether some value is there at all is the code's affair, unless it has words for that.
            if not message and re.search(r"there is no|there are|empty", said):
                continue
            if not said or said in said_already or is_tried or not (place := reading.place_at(ref)):
                continue
            said_already.add(said)
            works = f"It ends in no error page. {reading.intent.claim if reading.intent else ''}".strip()
            check = ManualCheck(
                f"Try {name_of(place)} when {said}",
                [f"Use a case where {said}.", *steps_to(place)],
                says(message) if message else works,
                place=place,
                why=f"This branch is new or changed, at {ref}.",
            )
            yield Suggestion(("case", file.path, branch.condition), check, "could", [ref])
