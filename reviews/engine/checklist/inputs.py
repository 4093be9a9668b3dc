"""A new option or field: choose it or fill it in, save, and reload."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.actions import Action, action_in, action_of
from reviews.engine.checklist.control import Control
from reviews.engine.checklist.declared import declared_controls
from reviews.engine.checklist.messages import success_message
from reviews.engine.checklist.phrases import quoted, quoted_list, says, steps_to
from reviews.engine.checklist.place import CREATES, Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.screens import KEEPS, Shown
from reviews.engine.checklist.showing import steps_to_control
from reviews.engine.schema import CodeRef
from reviews.engine.signals.code_lines import all_added

MAX_GROUPS = 2
MAX_FIELDS = 4
NARROWS = ("search", "filter", "sort")  # such a control changes a list, and is not saved
# A list's blank entry, and a field that only confirms.
NO_CHOICE = re.compile(r"(?i)(?:any|all|select|choose)\b(?: an?\b| one\b|$| \w+$)|.*\bto confirm")
NOT_SHOWN_AGAIN = r"(?i)password|passphrase|(?:verification|one.time|security|recovery) code"
EDITS = r"edit|settings|preferences|profile"
VERBS = {
    "toggle": "Switch {} on, or off if it is on",
    "list": "Choose another value under {}",
    "field": "Fill in {}",
}


def input_checks(reading: Reading) -> Iterator[Suggestion]:
    screens = reading.screens
    buttons = (each for each in screens.new if each.control.kind == "button")
    behind_a_new_button = {control for each in buttons for control in screens.revealed_by(each)}
    found: dict[str, Shown] = {}
    # Where the change draws its fields itself, one that only code declares is not on the screen.
    is_drawn = any(each.control.kind in VERBS for each in screens.new)
    declared = (each for each in declared_controls(reading) if not is_drawn or screens.of(each.path))
    for each in (*screens.new, *declared):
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
        where = (
            f"in the list for {control.group.lower()}"
            if control.is_unseen
            else f"under {quoted(control.group)}"
        )
        return f"Choose {quoted(control.label)}" + f" {where}" * bool(control.group)
    return VERBS[control.kind].format(quoted(control.label))


def _options(reading: Reading, group: list[Shown]) -> Suggestion:
    first, others = group[0], [each.control.label for each in group[1:]]
    label, place, choose = first.control.label, reading.place_at(first.ref), use_of(first.control)
    steps = [*steps_to_control(reading, first, place), f"{choose}."]
    submit = reading.screens.saving(first)
    if action := _narrowing(first.control.group, submit):
        scenario, expected = choose, action.outcome
        steps = [*filter(None, [action.before]), *steps, *_applying(submit)]
    else:
        saving, expected = _saving(reading, first, place, f"{quoted(label)} is still chosen.")
        scenario, steps = f"{choose}, and save", [*steps, *saving]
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
    verb = (
        use_of(first.control).partition(" on, ")[0] if len(group) == 1 else f"Fill in {quoted_list(labels)}"
    )
    steps = steps_to_control(reading, first, place)
    submit = reading.screens.saving(first)
    if action := _narrowing(first.control.label if len(group) == 1 else "", submit):
        scenario, expected = verb, action.outcome
        steps += [*uses, *_applying(submit), *filter(None, [action.after])]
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
        file = reading.analysis.scope.by_path[first.path]
        if first.control.kind == "toggle" and any(".disabled" in line.plain for line in all_added(file)):
            uses.append("If it is greyed out, first switch on the setting that it depends on.")
        kept = f"{quoted_list(labels)} still {'has' if len(group) == 1 else 'have'} what you set."
        saving, expected = _saving(reading, first, place, kept)
        scenario, steps = f"{verb}, and save", [*steps, *uses, *saving]
        if message := success_message(reading, first.path, ""):
            expected = f"{says(message)} {expected}"
    check = ManualCheck(scenario, steps, expected, place=place, why=f"This field is new, at {first.ref}.")
    topic = " ".join([*labels, submit, first.control.group, first.control.name])
    return Suggestion(("fill", labels[0]), check, "should", [each.ref for each in group], topic)


def _where_used(reading: Reading, name: str, form: Place | None) -> Place | None:
    """Another page, for which the change reads a setting."""
    uses = (
        CodeRef(file=file.path, line=line.number)
        for file in reading.screens.files
        for line in all_added(file)
        if name and re.search(rf"(?<!form)\.{re.escape(name)}\b", line.plain)
    )
    places = filter(None, map(reading.place_at, uses))
    return next((each for each in places if not each.method and form and each.address != form.address), None)


def _applying(label: str) -> list[str]:
    """A list's form may also have buttons that act on its rows."""
    return _pressing(label if re.match(r"(?i)(?:apply|filter|search|sort|go|update)\b", label) else "")


def _pressing(label: str) -> list[str]:
    return [f"Press {quoted(label)}."] if label else []


def _narrowing(label: str, submit: str) -> Action | None:
    """What a control does to a list. A setting that is only about searching is saved instead."""
    action = action_in(f"{submit} {label}")
    return action if action and action.verb in NARROWS and not submit.lower().startswith("save") else None


def _saving(reading: Reading, shown: Shown, place: Place | None, kept: str) -> tuple[list[str], str]:
    """The steps, and what then holds. Only a form that edits something shows its values again."""
    submit = reading.screens.saving(shown)
    steps = _pressing(submit) or ["Save, if there is a button for that."]
    way = " ".join([*(place.way if place else ()), quoted(shown.control.opener)])
    is_new = re.search(r'"(?:Add|New|Create)\b', way) or (place and re.search(CREATES, place.address))
    if is_new or not (KEEPS.match(submit) if submit else place and re.search(EDITS, place.address)):
        return steps, "It is accepted with no error, and the result follows what you set."
    steps.append(
        "Reload the page, and open the form again." if shown.control.in_dialog else "Reload the page."
    )
    if effect := _where_used(reading, shown.control.name, place):
        steps += [*steps_to(effect), "See what the setting does there."]
    return steps, kept
