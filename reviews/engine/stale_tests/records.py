"""A stale line, before it is put into words for the review."""

import re
from bisect import bisect_right
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from reviews.engine.change import split_lines
from reviews.engine.index.inventory.read import TestFile
from reviews.engine.schema import Basis
from reviews.engine.scope.records import FileScope

NAME = r"[\w$]+"


class Stale(NamedTuple):
    path: str
    line: int
    title: str
    old_value: str
    reason: str
    changed_file: str
    changed_line: int
    basis: Basis = "script"


def was_updated(file: FileScope | None, line: int) -> bool:
    return file is not None and line in file.changed


def title_at(test: TestFile, line: int, text: str) -> str:
    """The title of the test whose body holds the line, going by indentation."""
    index = bisect_right(test.titles, line, key=attrgetter("line"))
    if not index:
        return ""
    title = test.titles[index - 1]
    return title.title if line < _end_of_block(text, title.line) else ""


@lru_cache(maxsize=1)
def _end_of_block(text: str, line: int) -> int:
    lines = lines_of(text)
    margin = lines[line - 1][: -len(lines[line - 1].lstrip())]
    ends = (at + 1 for at in range(line, len(lines)) if re.match(rf"{margin}[\w@]", lines[at]))
    return next(ends, len(lines) + 1)


@lru_cache(maxsize=1)
def lines_of(text: str) -> list[str]:
    """Stale lines are found file by file."""
    return split_lines(text)
