"""Choices and form fields that code declares, so that no template spells them out."""

import re
from collections.abc import Iterator

from reviews.engine.checklist.control import Control, Kind
from reviews.engine.checklist.phrases import capitalised, in_words
from reviews.engine.checklist.reading import Reading
from reviews.engine.checklist.screen_words import is_wording
from reviews.engine.checklist.screens import Shown
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import all_added, enclosing_lines, indent_of, new_side

TEXT = r"""(?:\w+\()?(?:"[^"]{1,60}"|'[^']{1,60}')\)?"""
PAIR = re.compile(rf"""(?:(?<![\w\])])\(|^\s+[A-Z_\d]+ = )(?:[\w.]+|"[^"]*"|'[^']*'), ({TEXT})(?:\)|$)""")
LABELLED = re.compile(r"""\b(?:label|name|title): ((?:[\w.$]+\(|\w+(?=`))?["'`\w][^,}]*)""")
LIST_NAME = re.compile(r"(\w*?)_?(?i:choices|options)\b|class (\w+)\([\w.]*Choices\)")
FIELD = re.compile(r"\s+(\w+)(?:: [^=]+)? = (?:(\w+)\.)?(\w+Field)\(")
FIELD_LABEL = re.compile(rf"(?:\b(?:label|verbose_name)=|Field\(\s*)({TEXT})")
FIELD_KINDS: tuple[tuple[str, Kind], ...] = (
    ("Boolean", "toggle"),
    ("Choice|Select|Radio", "list"),
    ("", "field"),
)
MAX_LINES = 400
MAX_STATEMENT_LINES = 15


def declared_controls(reading: Reading) -> Iterator[Shown]:
    for file in reading.screens.files:
        for line, _ in zip(all_added(file), range(MAX_LINES), strict=False):
            if found := FIELD.match(line.plain):
                yield from _field(reading, file, line.number, found)
            for code in (*PAIR.findall(line.plain), *LABELLED.findall(line.plain)):
                yield from _option(reading, file, line.number, code)


def statement_at(file: FileScope, number: int) -> str:
    """With the lines that are indented below it."""
    lines = new_side(file).plain[number : number + MAX_STATEMENT_LINES]
    end = next(
        (at for at, text in enumerate(lines) if at and indent_of(text) <= indent_of(lines[0])), len(lines)
    )
    return " ".join(text.strip()[:200] for text in lines[:end])


def field_label(reading: Reading, name: str, statement: str = "") -> str:
    if (given := FIELD_LABEL.search(statement)) and (label := reading.screens.words.of_code(given[1])):
        return capitalised(label)
    shown = reading.screens.field_named(name)
    return shown.control.label if shown else capitalised(in_words(name))


def _option(reading: Reading, file: FileScope, number: int, code: str) -> Iterator[Shown]:
    around = [new_side(file).plain[number], *enclosing_lines(file, number)[:2]]
    listed = next(filter(None, (LIST_NAME.search(text[:200]) for text in around)), None)
    label = reading.screens.words.of_code(code.strip()) if listed else ""
    if listed and is_wording(label) and not label.islower() and not reading.was_there(code.strip()):
        field = next(filter(None, map(FIELD.match, around)), None)
        name = field[1] if field else (listed[1] or listed[2] or "").removeprefix("get").lstrip("_")
        name = name.lower() if name.isupper() else name
        option = Control("option", label, number, number, name and field_label(reading, name), name=name)
        if drawn := name and reading.screens.field_named(name):  # it is chosen where its field is
            yield drawn._replace(
                control=drawn.control._replace(kind="option", label=label, group=option.group)
            )
        else:
            yield Shown(option._replace(is_unseen=True), file.path)  # its list is named only in code


def _field(reading: Reading, file: FileScope, number: int, found: re.Match[str]) -> Iterator[Shown]:
    name, module, kind = found.groups("")
    if re.search(rf"\b{name}\b", file.old_text) or re.search(
        "Hidden|Submit", statement := statement_at(file, number)
    ):
        return
    drawn = reading.screens.field_named(name)
    drawn = drawn if drawn and drawn.path in reading.analysis.scope.by_path else None
    if module == "models":
        # It is on screen only if a form lists it.
        lines = (
            line for each in reading.screens.files if "Form" in each.new_text for line in all_added(each)
        )
        if not any(re.search(rf"""["']{name}["']""", line.plain) for line in lines):
            return
    elif "Form" not in "".join(enclosing_lines(file, number)[-1:]):
        return
    shape = next(shape for pattern, shape in FIELD_KINDS if re.search(pattern, kind))
    if drawn:
        yield drawn._replace(control=drawn.control._replace(kind=shape))
    else:
        yield Shown(
            Control(shape, field_label(reading, name, statement), number, number, name=name), file.path
        )
