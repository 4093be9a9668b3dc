"""A new button or link: press it, and where it asks first, both confirm and cancel."""

from collections.abc import Iterator

from reviews.engine.checklist.actions import DISMISSES, Action, action_of
from reviews.engine.checklist.control import Control
from reviews.engine.checklist.endpoints import new_places
from reviews.engine.checklist.messages import success_message
from reviews.engine.checklist.phrases import named, quoted, quoted_list, says
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.screens import SAVES, Shown
from reviews.engine.checklist.showing import is_in_plain_sight, steps_to_control
from reviews.engine.schema import Priority

MAX_BUTTONS = 3
INPUTS = ("field", "list", "toggle")


def button_checks(reading: Reading) -> Iterator[Suggestion]:
    screens = reading.screens
    found = [each for each in screens.new if each.control.kind in ("button", "link")]
    inner = {control for each in found for control in screens.revealed_by(each)}
    with_form = {each.path for each in screens.new if each.control.kind in INPUTS}
    found = [
        each
        for each in found
        if each.control not in inner and not DISMISSES.match(each.control.label)
        if not (each.path in with_form and (each.control.submits or each.control.in_dialog))
        if each.control.label or action_of(each.control.icon)
        if not (SAVES.match(each.control.label) and not screens.revealed_by(each))  # its form is the news
    ]
    found.sort(
        key=lambda each: (
            each.control.in_dialog,
            not action_of(each.control.label or each.control.icon),
            each.control.kind == "link",
        )
    )
    for shown in found[:MAX_BUTTONS]:
        yield from _checks(reading, shown)


def _checks(reading: Reading, shown: Shown) -> Iterator[Suggestion]:
    control, place = shown.control, reading.place_at(shown.ref)
    if not place or place.method:
        return
    inside = reading.screens.revealed_by(shown)
    action = action_of(control.label or control.icon.replace("update", "edit"))
    press = f"Press {named(control)}"
    if (
        action
        and control.kind == "link"
        and action.verb not in ("edit", "add", "download", "delete", "clear")
    ):
        action = None
    if action and action.verb == "add" and control.kind == "link" and any(new_places(reading)):
        return  # the page that it leads to has an item
    buttons = [each for each in inside if each.kind in ("button", "link") and each.label]
    fields = [each.label for each in inside if each.kind in INPUTS and each.label]
    accept = next((each.label for each in buttons if not DISMISSES.match(each.label)), "")
    is_dialog = any(each.in_dialog for each in inside)
    asks = control.confirms or (is_dialog and bool(accept) and not fields)
    start = [*steps_to_control(reading, shown, place), *filter(None, [action and action.before]), f"{press}."]
    if asks:
        steps = [f"Confirm with {quoted(accept)}." if accept else "Confirm."]
        scenario, expected = f"{press} and confirm", _outcome(action, control)
    elif fields:
        steps = [f"Fill in {quoted_list(fields)}.", *([f"Press {quoted(accept)}."] if accept else [])]
        scenario = f"{press} and fill in the form"
        expected = "The form is accepted, and the page shows what you entered."
    elif len(buttons) > 1:
        entries = quoted_list((each.label for each in buttons), 6)
        steps, action = ["Choose each of its entries in turn."], None
        scenario = f"{press} and try its entries"
        expected = f"It offers {entries}, and each leads where it says."
    else:
        steps = ["Confirm, if it asks."] if action and action.verb == "delete" else []
        scenario, expected = press, _outcome(action, control)
    steps += [action.after] if action and action.after and not fields else []
    if message := success_message(reading, shown.path, control.label):
        expected = f"{says(message)} {expected}"
    why = f"This {control.kind} is new, at {shown.ref}."
    what = control.label or control.icon
    check = ManualCheck(scenario, [*start, *steps], expected, place=place, why=why)
    priority: Priority = "should" if action or inside or message else "could"
    if priority == "could" and not is_in_plain_sight(reading, shown, place):
        return
    yield Suggestion(("press", what), check, priority, [shown.ref], f"{what} {action.verb if action else ''}")
    if asks:
        dismiss = next((each.label for each in buttons if DISMISSES.match(each.label)), "")
        leave = f"Press {quoted(dismiss)}." if dismiss else "Cancel when it asks."
        kept = "It asks first, and after you cancel nothing has changed."
        check = ManualCheck(
            f"{press} and cancel", [*start, leave, "Reload the page."], kept, place=place, why=why
        )
        yield Suggestion(("cancel", what), check, "could", [shown.ref])


def _outcome(action: Action | None, control: Control) -> str:
    if action:
        return action.outcome
    if control.kind == "link":
        return "It leads to a page that fits its name, and not to an error."
    return "It does what its name says, and no error shows."
