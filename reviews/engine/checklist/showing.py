"""What must hold, and what must be pressed, before a control shows."""

import re

from reviews.engine.checklist.conditions import condition_in_words
from reviews.engine.checklist.phrases import quoted, steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.screens import Shown
from reviews.engine.signals.code_lines import enclosing_lines

SHOWN_IF = re.compile(
    r"""\{%-? *(?:el)?if (.+?) *-?%\}(?!.*endif)|^\s*\{([^{}]+?) (?:&&|\?) \($"""
    r"""|\bv-if="([^"]+)"|\{#if ([^{}]+)\}"""
)
# The state of a widget, which the steps bring about anyway.
PASSING_STATE = re.compile(r"(?i)load|pending|open|show|error|submit|fetch|mount|dirty|\bdata\b|form\b")
LEVELS = 3


def steps_to_control(reading: Reading, shown: Shown, place: Place | None) -> list[str]:
    steps = steps_to(place, shown.control.label)
    opener = shown.control.opener
    if opener and opener != shown.control.label and not any(quoted(opener) in step for step in steps):
        steps.append(f"Press {quoted(opener)}.")
    if condition := shown_when(reading, shown):
        steps.insert(0, f"Use a case where {condition}.")
    return steps


def shown_when(reading: Reading, shown: Shown) -> str:
    file = reading.analysis.scope.by_path.get(shown.path)
    if not file or not 0 < shown.control.line <= len(file.new_lines):
        return ""
    lines = [
        file.new_lines[shown.control.line - 1].partition("<")[0],
        *enclosing_lines(file, shown.control.line),
    ]
    found = (SHOWN_IF.search(line[:300]) for line in lines[: LEVELS + 1])
    code = next(("".join(each.groups("")) for each in found if each), "")
    return "" if PASSING_STATE.search(code) else condition_in_words(code)
