"""A check of what the title says. It quotes the author, and takes its steps only from the source."""

import re

from reviews.engine.checklist.actions import Action, action_in
from reviews.engine.checklist.control import Control
from reviews.engine.checklist.endpoints import request_check
from reviews.engine.checklist.inputs import VERBS, use_of
from reviews.engine.checklist.intent import Intent
from reviews.engine.checklist.phrases import named, quoted, quoted_list, stems, steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck
from reviews.engine.checklist.screens import Shown
from reviews.engine.checklist.showing import is_in_plain_sight, preparing, steps_to_control
from reviews.engine.checklist.texts import is_readable
from reviews.engine.paths import name_of
from reviews.engine.signals.code_lines import all_added, all_removed
from reviews.engine.signals.contracts import is_screen

MAX_STORED_FIELDS = 3
MAX_FILES, MAX_HUNKS = 5, 3
NEAR_LINES = 12
STORED_FIELD = re.compile(r"(?<=\w\.)[a-z]+(?:_[a-z]+)+\b(?!\()")
TRY_IT = "Try what the author describes."


def title_check(reading: Reading, intent: Intent) -> ManualCheck | None:
    edited = None if intent.kind == "remove" else _edited_control(reading)
    best = (edited and reading.place_at(edited.ref)) or reading.best(
        [*reading.change_places, *reading.tested_places.values()]
    )
    if not best:
        return None
    fields = [] if edited or best.method else _stored_fields(reading)
    fitting = (each for each in (best, *reading.change_places) if _is_about(reading, intent, each))
    if not (place := best if intent.steps or fields else next(fitting, None)):
        return None
    if place.method:
        check = request_check(reading, place)
        return check._replace(steps=[*check.steps, TRY_IT], expected=intent.claim)
    if intent.kind == "remove":  # the button may be what went
        place = place._replace(way=tuple(s for s in place.way if not stems(s) - {"press"} <= reading.topic))
    if edited:
        control = edited.control
        use = f"Press {named(control)}" if control.kind in ("button", "link") else use_of(control)
        steps = [*steps_to_control(reading, edited, place), f"{use}."]
    elif fields:
        opening, *way = steps_to(place)
        steps = [opening, f"Change {quoted_list(fields)} from the default, and save.", *way]
    else:
        steps = _to_the_edit(reading, place)
    if action := _action(intent, f"{place.address} {steps[-1]}"):
        steps, outcome = [*steps, action.after], action.outcome
    else:
        pressed = [each.control for each in reading.screens.edited if each.control.kind == "button"]
        labels = [each.label for each in pressed if is_readable(each) and intent.kind != "remove"]
        means = (
            f", with {quoted_list(labels)} where they show"
            if 1 < len(set(labels)) <= 4 and not edited
            else ""
        )
        steps.append(f"{TRY_IT[:-1]}{means}.")
        outcome = f"{_tested_words(reading)}The rest of the page works as before."
    return ManualCheck("", steps, f"{intent.claim} {outcome}", place=place)


def _is_about(reading: Reading, intent: Intent, place: Place) -> bool:
    """The title must have a word of the screen, unless a test opens the place or no other is edited."""
    if place.method and intent.names_code:
        return False
    paths = [file.path for file in reading.screens.files]
    labels = (each.label[:80] for path in paths for each in reading.screens.of(path))
    # A component is mostly named after what it shows.
    parts = [name_of(path).partition(".")[0] for path in paths if is_screen(path)]
    words = [re.sub("<[^>]*>", "", place.address), place.name, *place.way, *labels, *parts]
    is_requested = any(each.address == place.address for each in reading.tested_places.values())
    is_sure = is_requested or (bool(parts) and len(reading.change_places) == 1)
    return bool(reading.topic & stems(" ".join(words))) or (is_sure and not intent.names_code)


def _action(intent: Intent, offered: str) -> Action | None:
    """One that the title adds, and that the address or the last button names too."""
    action = action_in(intent.title) if intent.kind == "add" else None
    return action if action and action.after and re.search(rf"(?i)\b(?:{action.forms})\b", offered) else None


def _to_the_edit(reading: Reading, place: Place) -> list[str]:
    """As far as the fixed words that stand nearest above an edited line of this page."""
    edits = [
        Shown(Control("text", "", line, line), file.path)
        for file in reading.screens.files[:MAX_FILES]
        if reading.screens.of(file.path)
        for line in [hunk.anchors[0] for hunk in file.behavioural_hunks[:MAX_HUNKS]]
        if any(each.address == place.address for each in reading.places.of(file.path, [line]))
    ]
    cases = [preparing(reading, edit) for edit in edits]
    case = cases[0] if cases and all(cases) else []
    for edit in edits:
        for control in reversed(reading.screens.of(edit.path)):
            mark, is_near = Shown(control, edit.path), 0 <= edit.control.line - control.line <= NEAR_LINES
            is_a_name = is_readable(control) and len(control.label) < 40 and _is_landmark(reading, mark)
            if (
                is_near
                and is_a_name
                and control.label != place.name
                and is_in_plain_sight(reading, mark, place)
            ):
                has_heading = control.group not in ("", control.label, place.name)
                find = f"Find {quoted(control.label)}{f' under {quoted(control.group)}' * has_heading}."
                return [*case, *steps_to_control(reading, mark, place), find]
    return [*case, *steps_to(place)]


def _is_landmark(reading: Reading, mark: Shown) -> bool:
    """A neighbouring link or choice says nothing of an edit, unless the title names it."""
    label = mark.control.label
    kinds = {each.kind for each in reading.screens.of(mark.path) if each.label == label}
    return kinds.isdisjoint(("link", "button", "option")) or bool(stems(label) & reading.topic)


def _tested_words(reading: Reading) -> str:
    """Those that an added test expects and that are new in the product, unlike a test's own data."""
    texts = [text for test in reading.tests for text in test.texts if text[:1].isupper()]
    new = [text for text in dict.fromkeys(texts) if not reading.was_there(text)][:4]
    return f"It shows {quoted_list(new)}. " if new[1:] or "." in "".join(new) else ""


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
    is_alone = len(edited) == 1 and sum(is_screen(file.path) for file in reading.screens.files) == 1
    return next(iter(named_ones or (edited if is_alone else ())), None)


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
