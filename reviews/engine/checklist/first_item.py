"""The intended behaviour, at its place and in the change's own labels."""

import re
from collections.abc import Sequence

from reviews.engine.checklist.access import ABOUT_ACCESS
from reviews.engine.checklist.intent import Intent
from reviews.engine.checklist.phrases import quoted, stems, steps_to
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import Suggestion
from reviews.engine.checklist.title_check import TRY_IT, title_check
from reviews.engine.signals.contracts import is_screen

SCREENS = (
    (r"\b(?:mobile|phones?|screen sizes?|small(?:er)? screens?|narrow|responsive)\b", "Use a narrow window."),
    (r"\bdark ?(?:mode|theme)", "Switch to the dark theme."),
    (r"\b(?:safari|ios)\b", "Use Safari."),
    (r"\bfirefox\b", "Use Firefox."),
)


def with_first_item(
    reading: Reading, found: Sequence[Suggestion], has_access_check: bool
) -> list[Suggestion]:
    """It takes the place of the item that would say the same."""
    intent = reading.intent
    if not intent or not reading.screens.files or (has_access_check and ABOUT_ACCESS.search(intent.title)):
        return list(found)
    twin = _twin(reading, intent, found)
    check = twin.check if twin else title_check(reading, intent)
    guarded = (each.check.place for each in found if each.priority == "must")
    if not check or (not twin and not intent.steps and check.place in guarded):
        return list(found)
    steps = [*check.steps, TRY_IT] if twin and twin.priority == "could" else check.steps
    screen = [step for pattern, step in SCREENS if re.search(pattern, intent.title, re.IGNORECASE)]
    check = check._replace(
        scenario=f"Check the change {quoted(intent.title)}",
        steps=[*steps_to(check.place)[:1], *intent.steps] if intent.steps else [*screen, *steps],
        expected=f"{check.expected} {intent.claim}" if twin else check.expected,
        why=f"This is what the change is titled. {check.why}".strip(),
    )
    first = Suggestion(
        ("intent", intent.title), check, "should", [*(twin.lines if twin else ()), *reading.changed_lines()]
    )
    return [first, *(each for each in found if each is not twin)]


def _twin(reading: Reading, intent: Intent, found: Sequence[Suggestion]) -> Suggestion | None:
    def fit(each: Suggestion) -> tuple[bool, bool, int]:
        shared = len(stems(each.topic) & reading.topic)
        return shared > 0, each.priority == "should", shared

    best = max((each for each in found if each.topic), key=fit, default=None)
    if not best or fit(best)[0] or (intent.kind == "add" and best.priority == "should"):
        return best
    is_all_mail = all(file.path in reading.mails for file in reading.screens.files if is_screen(file.path))
    return next((each for each in found if each.identity[0] == "mail" and is_all_mail), None)
