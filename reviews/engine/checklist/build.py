"""The checks that need no risk and no model: a few, the intended behaviour first."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from reviews.engine.checklist.access import access_checks
from reviews.engine.checklist.bounds import bound_checks
from reviews.engine.checklist.buttons import button_checks
from reviews.engine.checklist.cases import case_checks
from reviews.engine.checklist.endpoints import endpoint_checks
from reviews.engine.checklist.first_item import with_first_item
from reviews.engine.checklist.inputs import input_checks
from reviews.engine.checklist.lens_checks import lens_checks
from reviews.engine.checklist.mails import mail_checks
from reviews.engine.checklist.messages import message_checks
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import Suggestion
from reviews.engine.checklist.texts import reworded, text_checks
from reviews.engine.checklist.upkeep import dependency_checks, migration_checks, setting_checks
from reviews.engine.schema import PRIORITIES, Risk

MAX_ITEMS = 5


class Checklist(NamedTuple):
    listed: list[Suggestion]
    reserve: list[Suggestion]  # for lines that turn out to be untested


def build_checklist(reading: Reading, risks: Sequence[Risk], risk_checks: int) -> Checklist:
    """The checks of the risks take their share of the list, but never that of its first item or of a must."""
    if not reading.analysis.scope.behavioural_files:
        return Checklist([], [])
    kinds = {risk.kind for risk in risks}
    access = [] if "auth" in kinds else access_checks(reading)
    from_lenses = lens_checks(reading, {signal for risk in risks for signal in risk.signals})
    own = {lens.name for lens in reading.analysis.lenses if lens.own}
    inputs, buttons, texts = _on_screen(reading)
    sources = (
        inputs,
        endpoint_checks(reading, {each.check.place.address for each in inputs if each.check.place}),
        buttons,
        texts,
        mail_checks(reading),
        message_checks(reading),
        () if "migration" in kinds else migration_checks(reading),
        bound_checks(reading),
        access,
        from_lenses,
        dependency_checks(reading),
        setting_checks(reading),
    )
    # One of each kind, before a second of any.
    found = [each for row in zip_longest(*sources) for each in row if each]
    found = with_first_item(
        reading, found, "auth" in kinds or any(each.priority == "must" for each in access)
    )
    found = [each for at, each in enumerate(found) if not any(_repeats(each, other) for other in found[:at])]

    def is_due(each: Suggestion) -> bool:
        return (
            each.priority == "must"
            or each.identity[0] == "intent"
            or (each.identity[0] == "lens" and each.identity[1] in own)
        )

    # A lens's general advice is no match for the change's own words.
    found = [each for each in found if each.identity[0] != "lens" or is_due(each)] or found
    found.sort(key=lambda each: (not is_due(each), PRIORITIES.index(each.priority)))
    room = max(MAX_ITEMS - risk_checks, sum(map(is_due, found)))
    return Checklist(found[:room], [*found[room:], *case_checks(reading, found)])


def _repeats(each: Suggestion, earlier: Suggestion) -> bool:
    """Whether a tester would do nothing new for it."""
    is_within = set(each.check.steps) <= set(earlier.check.steps)
    return each.priority != "must" and is_within and each.check.expected in earlier.check.expected


def _on_screen(reading: Reading) -> tuple[list[Suggestion], ...]:
    changed = reworded(reading)
    renamed = {shown.ref for shown, _ in changed}
    inputs = [each for each in input_checks(reading) if each.lines[0] not in renamed]
    inputs = [each for each in inputs if each.check.place and not each.check.place.method]
    pressed = {step for each in inputs for step in each.check.steps}
    buttons = [
        each
        for each in button_checks(reading)
        if each.lines[0] not in renamed and f"{each.check.scenario}." not in pressed
    ]
    covered = {ref.file for each in (*inputs, *buttons) for ref in each.lines}
    return inputs, buttons, list(text_checks(reading, changed, covered))
