"""The intended behaviour, at its place and in the change's own labels."""

from collections.abc import Sequence

from reviews.engine.checklist.access import ABOUT_ACCESS
from reviews.engine.checklist.intent import Intent
from reviews.engine.checklist.phrases import quoted, stems, steps_to
from reviews.engine.checklist.promises import (
    headline,
)
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.title_check import title_check


def with_first_item(
    reading: Reading, found: Sequence[Suggestion], has_access_check: bool
) -> list[Suggestion]:
    """It takes the place of the item that would say the same."""
    intent = reading.intent
    if not intent or not reading.screens.files or (has_access_check and ABOUT_ACCESS.search(intent.title)):
        return list(found)
    twin = _twin(reading, intent, found)
    check = _from_twin(intent, twin.check) if twin else title_check(reading, intent)
    if not check:
        return list(found)
    check = check._replace(
        steps=[*steps_to(check.place)[:1], *intent.steps] if intent.steps else check.steps,
        why=f"The change is titled {quoted(intent.title)}. {check.why}".strip(),
    )
    first = Suggestion(
        ("intent", intent.title), check, "should", [*(twin.lines if twin else ()), *reading.changed_lines()]
    )
    return [first, *(each for each in found if each is not twin)]


def _twin(reading: Reading, intent: Intent, found: Sequence[Suggestion]) -> Suggestion | None:
    def fit(each: Suggestion) -> tuple[bool, bool, int]:
        shared = len(stems(each.topic) & reading.topic)
        return shared > 0, each.priority == "should", shared

    best = max((each for each in found if each.topic and each.check.place), key=fit, default=None)
    is_the_new_thing = best and intent.kind in ("add", "allow") and best.priority == "should"
    # Words about a new ability are not that ability.
    is_the_same = best and fit(best)[0] and (intent.kind != "allow" or best.priority == "should")
    return best if is_the_same or is_the_new_thing else None


def _from_twin(intent: Intent, check: ManualCheck) -> ManualCheck:
    expected = (
        f"{check.expected} {intent.result}" if intent.result and intent.kind != "fix" else check.expected
    )
    return check._replace(
        scenario=check.scenario if intent.kind == "change" else headline(intent), expected=expected
    )
