"""Words that are new on a screen, or reworded, and controls that are gone from it."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from reviews.engine.checklist.control import Control
from reviews.engine.checklist.phrases import name_of, quoted, quoted_list
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.checklist.screen_words import UNKNOWN, is_wording, tidy
from reviews.engine.checklist.screens import Shown
from reviews.engine.checklist.showing import conditions_of, is_in_plain_sight, steps_to_control
from reviews.engine.index.catalogues import is_english, messages_of
from reviews.engine.signals.code_lines import words_of
from reviews.engine.wording import clip

MAX_REWORDED = 2
NEAR_LINES = 3
ALIKE = 0.5
MAX_SHOWN_CHARS = 70


def is_readable(control: Control) -> bool:
    """Whether the eye finds these very words."""
    fixed = control.label.replace(UNKNOWN, "")
    is_mostly_fixed = fixed == control.label or (control.label.count(UNKNOWN) == 1 and len(fixed.split()) > 2)
    return bool(control.label) and is_mostly_fixed and not control.is_unseen


def reworded(reading: Reading) -> list[tuple[Shown, str]]:
    """Each with the words that it had before."""
    screens, found = reading.screens, []
    for new in screens.new:
        near = (old for old in screens.gone if old.path == new.path and old.control.kind == new.control.kind)
        labels = [
            each.control.label for each in near if abs(each.control.line - new.control.line) <= NEAR_LINES
        ]
        # A lone text may be replaced by any other. Among several, only a like one is its successor.
        is_lone = all(
            sum(each.path == new.path for each in side) == 1 for side in (screens.new, screens.gone)
        )
        words = words_of(new.control.label)
        alike = (old for old in labels if SequenceMatcher(None, words_of(old), words).ratio() >= ALIKE)
        found += [(new, old) for old in (labels if is_lone else alike) if new.control.label][:1]
    change, store = reading.analysis.change, reading.analysis.impact.store
    for file in reading.analysis.scope.behavioural_files:
        if file.removed and is_english(file.path):
            before = {
                each.key: tidy(each.text) for each in messages_of(change.base, store, file.old_path) or ()
            }
            for each in messages_of(change.head, store, file.path) or ():
                if (
                    each.line in file.changed
                    and is_wording(text := tidy(each.text))
                    and before.get(each.key, text) not in (text, "")
                ):
                    found.append(
                        (Shown(Control("text", text, each.line, each.line), file.path), before[each.key])
                    )
    return found


def text_checks(
    reading: Reading, changed: list[tuple[Shown, str]], covered: set[str]
) -> Iterator[Suggestion]:
    """`covered` holds the files whose new controls have items, which show their texts too."""
    for shown, old in changed[:MAX_REWORDED]:
        new = shown.control.label
        was = f", and no longer {quoted(old)}" if len(old) <= MAX_SHOWN_CHARS else ""
        expected = f"It reads {quoted(new)}{was}."
        yield from _check(
            reading, shown, "Read the new wording", expected, f"{new} {old} wording text label rename"
        )
    screens, done = reading.screens, {shown for shown, _ in changed}
    texts = [each for each in screens.new if each.control.kind in ("text", "heading") and each not in done]
    texts = [each for each in texts if is_readable(each.control) and not conditions_of(reading, each)]
    if texts := [
        each for each in texts if each.path not in covered and not (covered and each.control.in_dialog)
    ]:
        labels = [each.control.label for each in texts if each.path == texts[0].path]
        starts = [clip(label, MAX_SHOWN_CHARS) for label in labels[:3]]
        expected = f"It shows {quoted_list(starts)}, whole and readable on a phone too."
        yield from _check(reading, texts[0], "Read the new text", expected, " ".join(labels[:3]))
    replaced = {old for _, old in changed}
    gone = [each for each in screens.gone if each.control.kind not in ("text", "label") and each.control.line]
    gone = [each for each in gone if is_readable(each.control)]
    gone.sort(key=lambda each: (each.control.in_dialog, each.control.kind == "heading"))
    if gone := [each for each in gone if each.control.label not in replaced and each.path not in covered]:
        labels = [each.control.label for each in gone if each.path == gone[0].path]
        expected = f"{quoted_list(labels[:3])} no longer show{'s' * (len(labels) == 1)}, and no gap is left."
        yield from _check(
            reading, gone[0], "Check what is gone", expected, f"{' '.join(labels[:3])} remove hide"
        )


def _check(reading: Reading, shown: Shown, scenario: str, expected: str, topic: str) -> Iterator[Suggestion]:
    if not (place := reading.place_at(shown.ref)) or place.method:
        return
    control = shown.control
    if not is_readable(control) or not is_in_plain_sight(reading, shown, place):
        return
    has_heading = control.group not in ("", control.label, place.name)
    look = f"Look under {quoted(control.group)}." if has_heading else "Read what it shows."
    steps = [*steps_to_control(reading, shown, place), look]
    why = f"The words on the screen changed, at {shown.ref}."
    check = ManualCheck(f"{scenario} on {name_of(place)}", steps, expected, place=place, why=why)
    yield Suggestion((scenario, control.label), check, "could", [shown.ref], topic)
