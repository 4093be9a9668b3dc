"""Joins two edits of one text, line by line."""

from difflib import SequenceMatcher
from typing import NamedTuple


class _Edit(NamedTuple):
    start: int
    stop: int
    lines: tuple[str, ...]


def merge_edits(base: str, first: str, second: str) -> str | None:
    """None if they change the same line in different ways. What both add at one place is kept, in order."""
    if base in (first, second):
        return second if base == first else first
    lines = base.splitlines(keepends=True)
    edits = dict.fromkeys([*_edits(lines, first), *_edits(lines, second)])
    merged: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.stop)):
        if edit.start < position:
            return None
        merged += [*lines[position : edit.start], *edit.lines]
        position = edit.stop
    return "".join([*merged, *lines[position:]])


def _edits(lines: list[str], text: str) -> list[_Edit]:
    edited = text.splitlines(keepends=True)
    return [
        _Edit(start, stop, tuple(edited[first:last]))
        for tag, start, stop, first, last in SequenceMatcher(None, lines, edited).get_opcodes()
        if tag != "equal"
    ]
