"""A stale line, before it is put into words for the review."""

import re
from typing import NamedTuple

from reviews.engine.change import split_lines
from reviews.engine.impact.inventory.read import TestFile
from reviews.engine.scope.records import FileScope, Hunk


class Stale(NamedTuple):
    path: str
    line: int
    title: str
    old_value: str
    reason: str
    changed_file: str
    changed_line: int


def anchor(hunk: Hunk, old_line: int) -> int:
    """The citable line that stands where a removed line stood."""
    return hunk.anchors[min(old_line - hunk.old_start, len(hunk.anchors) - 1)]


def was_updated(file: FileScope | None, line: int) -> bool:
    return file is not None and line in file.changed


def title_at(test: TestFile, line: int, text: str) -> str:
    """The title of the test whose body holds the line, going by indentation."""
    title = next((title for title in reversed(test.titles) if title.line <= line), None)
    if not title:
        return ""
    first, *body = split_lines(text)[title.line - 1 : line]
    margin = first[: len(first) - len(first.lstrip())]
    has_ended = any(re.match(rf"{margin}[\w@]", each) for each in body)
    return "" if has_ended else title.title
