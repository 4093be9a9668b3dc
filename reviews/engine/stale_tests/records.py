"""A stale line, before it is put into words for the review."""

from typing import NamedTuple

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
