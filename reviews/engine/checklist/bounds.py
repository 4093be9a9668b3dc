"""A changed limit or default: the value at the limit and one past it, or what an untouched field holds."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.declared import FIELD, field_label, statement_at
from reviews.engine.checklist.phrases import in_words, quoted, steps_to
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.records import ManualCheck, Suggestion
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import (
    ChangedLine,
    added,
    all_removed,
    enclosing_lines,
    new_side,
    removed,
)
from reviews.engine.wording import count

NUMBER = r"""["'{]?(\d[\d_]{0,11}|[A-Z][A-Z_\d]{3,})(?![\w.]| ?[*+/-] )"""
LIMIT = re.compile(
    rf"(?:\b(max|min)(?:_?(?:[lL]ength|value))?(?:=|: )|(?<!Math)\.(max|min)(?:Length)?\("
    rf"|\b(Max|Min)(?:Length|Value)?(?:Validator)?\(){NUMBER}"
)
DEFAULT = re.compile(
    r"""(?:\b(?:default|initial)=|\.default\()(\d+|[tT]rue|[fF]alse|"[^"]{1,40}"|'[^']{1,40}')"""
)
SCHEMA_KEY = re.compile(r"\s*(\w+): (?:z|yup|Yup|[jJ]oi|v)\b")
CONSTANT = re.compile(
    r"^(?:export )?(?:const )?([A-Z][A-Z_\d]{3,})(?:: \w+)? = (\d[\d_]{0,11});?$", re.MULTILINE
)
MAX_CHECKS = 2


def bound_checks(reading: Reading) -> Iterator[Suggestion]:
    found: dict[tuple[str, ...], Suggestion] = {}
    for each in _all(reading):
        found.setdefault(each.identity, each)
        if len(found) == MAX_CHECKS:
            break
    return iter(found.values())


def _all(reading: Reading) -> Iterator[Suggestion]:
    files = reading.screens.files
    gone = [line.plain for file in files for hunk in file.behavioural_hunks for line in removed(file, hunk)]
    known = {found[0] for text in gone for pattern in (LIMIT, DEFAULT) for found in pattern.finditer(text)}
    for file in files:
        for hunk in file.behavioural_hunks:
            had_default = any(DEFAULT.search(line.plain) for line in removed(file, hunk))
            for line in added(file, hunk):
                for limit in LIMIT.finditer(line.plain):
                    yield from _limit(reading, file, line, limit) if limit[0] not in known else ()
                if had_default and (default := DEFAULT.search(line.plain)) and default[0] not in known:
                    yield from _default(reading, file, line, default[1])


def _field_at(reading: Reading, file: FileScope, number: int) -> tuple[str, str]:
    """Its label, and the code that declares it."""
    inputs = (each for each in reading.screens.of(file.path) if each.kind == "field" and each.label)
    if control := next((each for each in inputs if each.line <= number <= each.last_line), None):
        return control.label, ""
    lines = new_side(file).plain
    for text in (lines[number], *enclosing_lines(file, number)[:2]):
        if found := FIELD.match(text) or SCHEMA_KEY.match(text):
            start = next(at for at in range(number, 0, -1) if lines[at] == text)
            statement = statement_at(file, start)
            # A new column's length is a limit for nobody until a form shows it.
            is_hidden = "models." in text and not re.search(rf"\b{found[1]}\b", file.old_text)
            own = (
                each.label
                for each in reading.screens.of(file.path)
                if re.search(rf"\b{found[1]}\W*$", each.name) and each.kind == "field"
            )
            return "" if is_hidden else next(own, "") or field_label(reading, found[1], statement), statement
    return "", ""


def _limit(
    reading: Reading, file: FileScope, line: ChangedLine, found: re.Match[str]
) -> Iterator[Suggestion]:
    is_most, written = "".join(found.groups("")[:3]).lower() == "max", found[4]
    if not written[0].isdigit():
        constants = (pair for each in reading.screens.files for pair in CONSTANT.findall(each.new_text))
        written = next((value for name, value in constants if name == written), "")
    limit = int(written.replace("_", "") or 0)
    label, statement = _field_at(reading, file, line.number) if limit > 1 else ("", "")
    ref = CodeRef(file=file.path, line=line.number)
    if not label or not (place := reading.place_at(ref)):
        return
    is_list = re.match(r"\w+: \w+\s*\.array\(", statement)
    is_text = "ength" in found[0] or re.search(r"Length\(|^\w+: \w+\s*\.(?:string|email|url)\(", statement)
    past = limit + (1 if is_most else -1)
    at, beyond = (
        count(value, "entry", "entries") if is_list else count(value, "character") if is_text else str(value)
        for value in (limit, past)
    )
    steps = [*steps_to(place), f"Give {quoted(label)} {at}, and submit.", f"Do the same with {beyond}."]
    check = ManualCheck(
        f"Try {quoted(label)} with {at}, then with {past:,}",
        steps,
        f"It accepts {at}. With {past:,} it stops you or says why it refuses, and saves nothing.",
        place=place,
        why=f"This limit is new or changed, at {ref}.",
    )
    # A generous limit on a new field only sizes its column.
    is_routine = limit >= 100 and not any(LIMIT.search(each.plain) for each in all_removed(file))
    topic = "" if file.status == "added" else f"{label} limit length max maximum min minimum"
    yield Suggestion(("limit", label, str(limit)), check, "could" if is_routine else "should", [ref], topic)


def _default(reading: Reading, file: FileScope, line: ChangedLine, written: str) -> Iterator[Suggestion]:
    label, _ = _field_at(reading, file, line.number)
    ref = CodeRef(file=file.path, line=line.number)
    if label and (place := reading.place_at(ref)):
        value = {"true": "on", "false": "off"}.get(written.lower()) or (
            written if written.isdigit() else quoted(in_words(written) or written[1:-1])
        )
        check = ManualCheck(
            f"Leave {quoted(label)} at its new default",
            [*steps_to(place), f"Make a new one without touching {quoted(label)}, and open it."],
            f"{quoted(label)} is {value}. Those made before the change keep their value.",
            place=place,
            why=f"This default changed, at {ref}.",
        )
        yield Suggestion(("default", label, value), check, "should", [ref], f"{label} default")
