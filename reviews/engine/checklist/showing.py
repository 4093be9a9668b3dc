"""What must hold, and what must be pressed, before a control shows."""

import re

from reviews.engine.checklist.conditions import condition_in_words, subject_of
from reviews.engine.checklist.phrases import quoted, steps_to
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.screens import Shown
from reviews.engine.signals.code_lines import enclosing_lines

BRANCH = re.compile(r"\{(?:%-?\s*|[#:/](?=if|else))(if|elif|else if|else|endif)\b([^{}%]{0,300}?)-?%?\}")
SHOWN_IF = re.compile(r"""^\s*\{([^{}]+?) (?:&&|\?) \(?$|\bv-if="([^"]+)"|^\s*\) : (\()$""")
# The state of a widget, which the steps bring about anyway, and rights, which the tester is given.
PASSING = re.compile(
    r"(?i)load|pending|open|submit|fetch|mount|dirty|\bdata\b|forloop|\bloop\."
    r"|^(?!not |!)\S*(?:perms\.|authenticated|\brw$)"
)
LEVELS = 3


def steps_to_control(reading: Reading, shown: Shown, place: Place | None) -> list[str]:
    control = shown.control
    steps = steps_to(place, control.label)
    if control.opener not in ("", control.label) and not any(quoted(control.opener) in s for s in steps):
        steps.append(f"Press {quoted(control.opener)}.")
    elif control.in_dialog and len(steps) == 1 and not control.opener:
        steps.append(f"Open the dialog that has {quoted(control.group or control.label)}.")
    return [*preparing(reading, shown), *steps]


def preparing(reading: Reading, shown: Shown) -> list[str]:
    conditions = conditions_of(reading, shown)[:2]
    if said := [words for words in dict.fromkeys(map(condition_in_words, conditions)) if words]:
        return [f"Use a case where {' and '.join(said)}."]
    subject = next(filter(None, map(subject_of, conditions)), "")
    return [f"Mind that this part shows only in some cases, depending on the {subject}."] if subject else []


def is_in_plain_sight(reading: Reading, shown: Shown, place: Place) -> bool:
    """Whether the steps to it leave nothing to guess."""
    is_shut_away = shown.control.in_dialog and not (shown.control.opener or place.way)
    return not is_shut_away and not conditions_of(reading, shown)


def conditions_of(reading: Reading, shown: Shown) -> list[str]:
    """The innermost first."""
    file, line = reading.analysis.scope.by_path.get(shown.path), shown.control.line
    if not file or not 0 < line <= len(file.new_lines):
        return []
    opened: list[str] = []
    before = "\n".join([*file.new_lines[: line - 1], file.new_lines[line - 1].partition("<")[0]])
    for found in BRANCH.finditer(before):
        last = opened.pop() if opened and (found[1] != "if" or found[0] == "{/if}") else ""
        if found[1] == "else":
            opened.append(_negated(last))
        elif found[2].strip():
            opened.append(found[2].strip())
    lines = [file.new_lines[line - 1], *enclosing_lines(file, line)[:LEVELS]]
    inline = (SHOWN_IF.search(text[:300]) for text in lines)
    found_inline = [each[1] or each[2] or "?" for each in inline if each]
    codes = [code for code in (*found_inline, *reversed(opened)) if not PASSING.search(code)]
    # That a table has rows goes without saying.
    return [code for code in codes if not (shown.control.in_row and re.fullmatch(r"[\w.]+(?:s|list)", code))]


def _negated(code: str) -> str:
    if not re.fullmatch(r"(?:not )?[\w.]+", code):
        return f"not ({code})"
    return code.removeprefix("not ") if code.startswith("not ") else f"not {code}"
