"""A new option or field: choose it or fill it in, save, and reload."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.actions import action_in, action_of
from reviews.engine.checklist.control import Control
from reviews.engine.checklist.declared import declared_controls
from reviews.engine.checklist.messages import success_message
from reviews.engine.checklist.phrases import quoted, quoted_list, says
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.screens import Shown
from reviews.engine.checklist.showing import steps_to_control

MAX_GROUPS = 2
MAX_FIELDS = 4
NARROWS = ("search", "filter", "sort")  # such a control changes a list, and is not saved
# A list's blank entry, and a field that only confirms.
NO_CHOICE = re.compile(r"(?i)(?:any|all|select|choose)\b(?: an?\b| one\b|$| \w+$)|.*\bto confirm")
NOT_SHOWN_AGAIN = r"(?i)password|passphrase|(?:verification|one.time|security|recovery) code"
VERBS = {"toggle": "Switch {}", "list": "Choose another value under {}", "field": "Fill in {}"}


def input_checks(reading: Reading) -> Iterator[Suggestion]:
    screens = reading.screens
    buttons = (each for each in screens.new if each.control.kind == "button")
    behind_a_new_button = {control for each in buttons for control in screens.revealed_by(each)}
    found: dict[str, Shown] = {}
    for each in (*screens.new, *declared_controls(reading)):
        if (
            each.control.kind in (*VERBS, "option")
            and each.control.label
            and not NO_CHOICE.match(each.control.label)
        ):
            found.setdefault(each.control.label.casefold(), each)
    new = [each for each in found.values() if each.control not in behind_a_new_button]
    forms: dict[str, list[Shown]] = {}
    lists: dict[str, list[Shown]] = {}
    for each in new:
        is_option = each.control.kind == "option"
        (lists if is_option else forms).setdefault(each.control.group if is_option else each.path, []).append(
            each
        )
    yield from (_options(reading, group) for group in list(lists.values())[:MAX_GROUPS])
    for group in list(forms.values())[:MAX_GROUPS]:
        if fields := [
            each for each in group if each.control.label.casefold() not in map(str.casefold, lists)
        ]:
            yield _fields(reading, fields[:MAX_FIELDS])


def use_of(control: Control) -> str:
    if control.kind == "option":
        return f"Choose {quoted(control.label)}" + (
            f" under {quoted(control.group)}" if control.group else ""
        )
    return VERBS[control.kind].format(quoted(control.label))


def _options(reading: Reading, group: list[Shown]) -> Suggestion:
    first, others = group[0], [each.control.label for each in group[1:]]
    label, place, choose = first.control.label, reading.place_at(first.ref), use_of(first.control)
    steps = [*steps_to_control(reading, first, place), f"{choose}."]
    action = action_in(f"{first.control.group} {reading.screens.saving(first)}")
    if action and action.verb in NARROWS:
        scenario, expected = choose, action.outcome
        steps = [*filter(None, [action.before]), *steps, *_pressing(reading.screens.saving(first))]
    else:
        scenario, expected = f"{choose}, save, and reload", f"{quoted(label)} is still chosen."
        steps += _saving(reading, first)
    steps += [f"Do the same with {quoted_list(others)}."] if others else []
    check = ManualCheck(scenario, steps, expected, place=place, why=f"This option is new, at {first.ref}.")
    topic = " ".join([label, first.control.group, *others])
    return Suggestion(("choose", label), check, "should", [each.ref for each in group], topic)


def _fields(reading: Reading, group: list[Shown]) -> Suggestion:
    first, labels = group[0], [each.control.label for each in group]
    place = reading.place_at(first.ref)
    uses = [f"{use_of(each.control)}." for each in group if each.control.kind != "field"]
    if typed := [each.control.label for each in group if each.control.kind == "field"]:
        uses.insert(0, f"Fill in {quoted_list(typed)}.")
    verb = use_of(first.control) if len(group) == 1 else f"Fill in {quoted_list(labels)}"
    steps = steps_to_control(reading, first, place)
    submit = reading.screens.saving(first)
    action = action_in(f"{submit} {first.control.label if len(group) == 1 else ''}")
    if action and action.verb in NARROWS:
        scenario, expected = verb, action.outcome
        steps += [*uses, *_pressing(submit), *filter(None, [action.after])]
    elif any(re.search(NOT_SHOWN_AGAIN, label) for label in labels):
        scenario = f"{verb}, and submit"
        expected = "A right value is accepted, and a wrong one gets a message."
        steps += [*uses, *(_pressing(submit) or ["Submit the form."]), "Do the same with a wrong value."]
    else:
        # Rows of fields appear only once one is added.
        beside = (each.control for each in reading.screens.new if each.path == first.path)
        adds = (each.label for each in beside if each.kind == "button" and not each.submits)
        steps += _pressing(
            next((label for label in adds if (does := action_of(label)) and does.verb == "add"), "")
        )
        steps += [*uses, *_saving(reading, first)]
        scenario = f"{verb}, save, and reload"
        expected = f"{quoted_list(labels)} still {'has' if len(group) == 1 else 'have'} what you set."
        if message := success_message(reading, first.path, ""):
            expected = f"{says(message)} {expected}"
    check = ManualCheck(scenario, steps, expected, place=place, why=f"This field is new, at {first.ref}.")
    topic = " ".join([*labels, submit, first.control.group, first.control.name])
    return Suggestion(("fill", labels[0]), check, "should", [each.ref for each in group], topic)


def _pressing(label: str) -> list[str]:
    return [f"Press {quoted(label)}."] if label else []


def _saving(reading: Reading, shown: Shown) -> list[str]:
    again = "Reload the page, and open the form again." if shown.control.in_dialog else "Reload the page."
    return [*(_pressing(reading.screens.saving(shown)) or ["Save, if there is a button for that."]), again]
