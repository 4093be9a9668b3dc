"""A check of what the title promises, from the added tests and the edited controls."""

import re

from reviews.engine.checklist.actions import Action, action_in
from reviews.engine.checklist.added_tests import AddedTest
from reviews.engine.checklist.buttons import named
from reviews.engine.checklist.endpoints import request_check
from reviews.engine.checklist.inputs import VERBS, use_of
from reviews.engine.checklist.intent import Intent
from reviews.engine.checklist.phrases import quoted, quoted_list, sentence, stems, steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.promises import (
    DOES,
    FAULT,
    GOING_ON,
    OCCASION,
    SHOULD,
    headline,
    imperative,
    occasion,
    promise,
    setting,
)
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck
from reviews.engine.checklist.screens import Shown
from reviews.engine.paths import name_of
from reviews.engine.signals.code_lines import all_added, all_removed
from reviews.engine.signals.contracts import is_screen

MAX_TEST_STEPS = 6
MAX_STORED_FIELDS = 3
STORED_FIELD = re.compile(r"(?<=\w\.)[a-z]+(?:_[a-z]+)+\b(?!\()")


def title_check(reading: Reading, intent: Intent) -> ManualCheck | None:
    test, edited, action = _telling_test(reading), _edited_control(reading), action_in(intent.subject)
    tested = reading.tested_places.get(test.target) if test else None
    place = (edited and reading.place_at(edited.ref)) or reading.best(
        [*reading.change_places, *filter(None, [tested])]
    )
    if not place:
        return None
    doing = _doing(intent, test, edited, action)
    fields = [] if doing or place.method else _stored_fields(reading)
    is_the_action = action and (
        action.verb == "repeat" or intent.kind in ("add", "allow") or intent.subject.startswith("missing ")
    )
    expected = _expected(reading, intent, test, action if is_the_action else None)
    is_requested = bool(test and tested and tested.address == place.address)
    is_grounded = is_requested or (test and test.texts) or _names_what_is_there(reading, place)
    if not (
        intent.steps or fields or (expected and is_grounded and (doing or test or not intent.names_code))
    ):
        return None
    why = f"The test {test.name} in {test.path} shows what is meant." if test else ""
    if place.method:
        check = request_check(
            reading, place._replace(method=test.method) if test and test.method and is_requested else place
        )
        steps = [*check.steps, *filter(None, [occasion(intent)])]
        expected = check.expected if intent.kind == "allow" else expected or check.expected
        return check._replace(scenario=headline(intent), steps=steps, expected=expected, why=why)
    opening, *way = steps_to(place, edited.control.label if edited else "")
    preparing = [f"Change {quoted_list(fields)} from the default, and save."] if fields else []
    doing = doing or ([] if way and fields else [_looking(intent)])
    steps = [*setting(intent), opening, *preparing, *way, *doing, *filter(None, [occasion(intent)])]
    return ManualCheck(
        headline(intent),
        steps,
        expected or f"It is as the title says: {quoted(intent.title)}.",
        place=place,
        why=why,
    )


def _names_what_is_there(reading: Reading, place: Place) -> bool:
    """Whether the title has a word of the screen. If not, it speaks only of the code."""
    screens = reading.screens
    labels = (each.label[:80] for file in screens.files for each in screens.of(file.path))
    # A component is mostly named after what it shows.
    parts = (name_of(file.path).partition(".")[0] for file in screens.files if is_screen(file.path))
    return bool(
        reading.topic
        & stems(" ".join([re.sub("<[^>]*>", "", place.address), place.name, *place.way, *labels, *parts]))
    )


def _doing(intent: Intent, test: AddedTest | None, edited: Shown | None, action: Action | None) -> list[str]:
    if action and action.verb == "repeat":
        return [action.after]
    if edited:
        control = edited.control
        return [f"Press {named(control)}." if control.kind in ("button", "link") else f"{use_of(control)}."]
    if test and test.steps:
        return test.steps[:MAX_TEST_STEPS]
    if intent.kind == "allow":
        return [sentence(imperative(intent.subject)), *filter(None, [action and action.after])]
    return []


def _looking(intent: Intent) -> str:
    subject = OCCASION.sub("", intent.subject)
    if intent.kind == "fix":
        is_fault = GOING_ON.fullmatch(subject) or FAULT.fullmatch(subject)
        return (
            f"Try to bring about the old fault: {subject}."
            if is_fault and not SHOULD.fullmatch(subject)
            else f"Look at {subject.partition(' to ')[0]}."
        )
    if intent.kind == "prevent":
        return f"Try to bring about what it rules out: {subject}."
    found = DOES.match(subject) if intent.kind == "change" else None
    return f"Look for {found[2] if found else subject}."


def _expected(reading: Reading, intent: Intent, test: AddedTest | None, action: Action | None) -> str:
    said = action.outcome if action else intent.result or promise(intent)
    if test and test.is_new and len(stems(test.said) & reading.topic) > 1 and _is_a_journey(reading, test):
        said = (
            f"{sentence(test.said)} {said}"
            if not re.match(r"\w+s\b", test.said)
            else f"It {test.said}. {said}"
        )
    shown = [text for text in test.texts if text[:1].isupper()] if test and not action else []
    return f"{said} It shows {quoted_list(shown[:4])}.".strip() if shown else said.strip()


def _is_a_journey(reading: Reading, test: AddedTest) -> bool:
    """Its name then speaks of the product, and not of the code."""
    file = reading.analysis.impact.inventory.get(test.path)
    return bool(test.method or test.steps or (file and file.in_browser))


def _telling_test(reading: Reading) -> AddedTest | None:
    """The added test that is closest to the title, and that checks no refusal."""
    tests = [
        test
        for test in reading.tests
        if not test.is_refusal and (test.target or stems(test.said) & reading.topic)
    ]
    return max(tests, key=lambda test: (len(stems(test.said) & reading.topic), test.is_new), default=None)


def _edited_control(reading: Reading) -> Shown | None:
    """The one that the title names, or the only one."""
    edited = [
        each
        for each in reading.screens.edited
        if each.control.kind in ("button", "link", "option", *VERBS)
        if each.control.label
        or (each.control.kind in ("button", "link") and (each.control.group or each.control.icon))
    ]
    named_ones = [each for each in edited if stems(each.control.label) & reading.topic]
    return next(iter(named_ones or (edited if len(edited) == 1 else ())), None)


def _stored_fields(reading: Reading) -> list[str]:
    """The labels of the few stored fields that the code now uses and did not before."""
    files = [file for file in reading.screens.files if not is_screen(file.path)]
    new, old = (
        dict.fromkeys(
            name for file in files for line in side(file) for name in STORED_FIELD.findall(line.code)
        )
        for side in (all_added, all_removed)
    )
    names = [name for name in new if name not in old]
    fields = map(reading.screens.field_named, names) if len(names) <= MAX_STORED_FIELDS else ()
    return [each.control.label for each in fields if each]
