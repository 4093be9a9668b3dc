"""Lays what a map knows of a file over any version of it."""

from collections.abc import Iterable, Iterator, Sequence

from reviews.runner.recording.shapes import NO_CODE, edits, indent_of, union
from reviews.runner.recording.store import OUTSIDE, FileRecord


class MappedLines:
    """Lines go by their index here, from 0."""

    def __init__(self, record: FileRecord, shapes: Sequence[int]) -> None:
        """A line that took the place of others inherits their tests."""
        self.indents = [*map(indent_of, shapes)]
        self.tests = list(record.tests)
        self._new: set[int] = set()
        for old, new in reversed(edits(record.shapes, shapes)):
            replaced = union(record.tests[old.start : old.stop])
            self.tests[old.start : old.stop] = [replaced * (self.indents[n] != NO_CODE) for n in new]
            self._new.update(new)
        self._anchors = self._find_anchors()

    def tests_of(self, line: int) -> int:
        """A line that is new, that continues a statement or that never ran counts by the code around it.

        With OUTSIDE among the tests, it may take effect on import.
        """
        anchor = self._anchors[line]
        tests = self.tests[anchor] if anchor >= 0 else OUTSIDE
        if anchor < 0 or anchor == line or not (line in self._new or tests & OUTSIDE):
            return tests
        # It comes first in its block, so it runs when the next statement does.
        indent = self.indents[line] if self.indents[line] != NO_CODE else self._next_indent(line)
        if self.indents[anchor] < indent:
            following = (self.tests[n] for n in self._below(line, indent))
            return next(filter(None, following), tests)
        return tests

    def tests_within(self, heading: int) -> int:
        """Of the block under a line."""
        indent, tests = self.indents[heading], 0
        for n in self._below(heading, indent):
            if self.indents[n] > indent:
                tests |= self.tests[n]
            elif self.tests[n]:  # and not the bracket that closes the heading
                break
        return tests & ~OUTSIDE

    def is_code(self, line: int) -> bool:
        return self.indents[line] != NO_CODE

    def code_among(self, lines: Iterable[int]) -> list[int]:
        """Without blank lines and comments, unless that is all: those may be the inside of a string."""
        lines = [line for line in lines if 0 <= line < len(self.indents)]
        return [*filter(self.is_code, lines)] or lines[:1]

    def _find_anchors(self) -> list[int]:
        """For each line, the nearest that ran: itself, an earlier one of its block, or a heading above."""
        anchors: list[int] = []
        open_blocks = [(-1, -1)]  # the indent of each, and its last anchor
        for line, indent in enumerate(self.indents):
            if indent != NO_CODE:
                while open_blocks[-1][0] > indent:
                    open_blocks.pop()
                if self.tests[line]:
                    if open_blocks[-1][0] == indent:
                        open_blocks.pop()
                    open_blocks.append((indent, line))
            anchors.append(line if self.tests[line] else open_blocks[-1][1])
        return anchors

    def _below(self, line: int, indent: int) -> Iterator[int]:
        for n in range(line + 1, len(self.indents)):
            if self.indents[n] < indent:
                return
            if self.indents[n] != NO_CODE:
                yield n

    def _next_indent(self, line: int) -> int:
        return next((self.indents[n] for n in self._below(line, 0)), 0)


def with_loading_apart(record: FileRecord) -> FileRecord:
    """Where each test file loads a module anew, its top level counts for them all. This marks it as OUTSIDE.

    A function that all of them call looks the same, and is marked too.
    """
    tests, loaders = [], 0
    for shape, own in zip(record.shapes, record.tests, strict=True):
        loaders = own if own and not indent_of(shape) else loaders
        tests.append(OUTSIDE if own and own == loaders else own)
    return record._replace(tests=tests)
