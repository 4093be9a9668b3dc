"""A constant, a class or an import runs once, for all tests. It matters to those that execute a use of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import classify
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.selection.narrow import HOOK
from reviews.runner.recording.lines import MappedLines, with_loading_apart
from reviews.runner.recording.reach import Hit, Place, loaders_of
from reviews.runner.recording.shapes import shapes_of, union
from reviews.runner.recording.store import OUTSIDE, SuiteMap

MAX_NAMES = 40
FUNCTION = re.compile(r"\s*(?:export )?(?:default )?(?:async )?(?:def|function\*?) +([\w$]+)")
# JavaScript's ways to give a definition another name, or to register it as a decorator may.
HANDED_ON = re.compile(
    r"export default |module\.exports\b|export const [^=]*= *(?!async\b|function\b)[\w$.]+[(<]"
)
MEMBER = re.compile(r"\s*([\w$]+) *[:=]")
CONTINUES = re.compile(r"\s*(?:[)\]}]|(?:else|elif|except|finally)\b)")


class Definition(NamedTuple):
    names: set[str]
    is_used_by_name: bool  # and in no other way, as by a framework
    member: str = ""  # the attribute or key that the line sets


class Uses:
    def __init__(self, suite: SuiteMap, head: Snapshot, reached: Collection[str]) -> None:
        """`reached` are the files that depend on the change."""
        self._suite, self._head, self._reached = suite, head, reached
        self._mapped = cache(self._map)
        self.direct = 0  # the tests that execute a line with the very name that an edit sets

    def of(self, edited: Sequence[Place]) -> tuple[list[Hit], bool]:
        """Takes lines that may act on import. Also says whether no other test can depend on them."""
        hits: list[Hit] = []
        members: set[str] = set()
        pending, names, is_all = dict.fromkeys(edited, True), set[str](), True
        while pending and len(names) < MAX_NAMES:
            place, is_edited = pending.popitem()
            if not (source := self._mapped(place.side, place.path)):
                continue
            own, definition = source.read(place.line - 1, is_edited)
            hits.append(Hit(place.path, place.line, own))
            members.add(definition.member)
            is_all &= definition.is_used_by_name
            for name in sorted(definition.names - names):
                names.add(name)
                for hit in self._mentions(name):
                    hits.append(hit._replace(tests=hit.tests & ~OUTSIDE))
                    if is_edited and not definition.member:
                        self.direct |= hits[-1].tests
                    if hit.tests & OUTSIDE:
                        pending.setdefault(Place(self._head, hit.path, hit.line), False)
        mentions = (hit for member in sorted(members - {""})[:MAX_NAMES] for hit in self._mentions(member))
        hints = [hit._replace(tests=hit.tests & ~OUTSIDE) for hit in mentions]
        self.direct |= union(hit.tests for hit in hints)
        return (hits, True) if is_all and not pending else ([*hits, *hints], False)

    def _mentions(self, name: str) -> Iterator[Hit]:
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for path, text in self._head.texts(self._reached).items():
            if name not in text or not word.search(text) or not (record := self._suite.record(path)):
                continue
            if not (source := self._mapped(self._head, path)):
                yield Hit(path, 0, record.readers & ~OUTSIDE)
                continue
            for index, line in enumerate(source.lines):
                if name in line and word.search(line) and source.mapped.is_code(index):
                    yield Hit(path, index + 1, source.mapped.tests_of(index))

    def _map(self, side: Snapshot, path: str) -> "Source | None":
        if not (record := self._suite.record(path)) or not record.shapes:
            return None
        lines = side.lines(path)
        is_apart = bool(loaders_of(self._suite, path))
        mapped = MappedLines(with_loading_apart(record) if is_apart else record, shapes_of(lines))
        return Source(path, lines, mapped, union(record.tests))


class Source:
    """Goes by indentation. What it cannot name is left to the graph."""

    def __init__(self, path: str, lines: Sequence[str], mapped: MappedLines, tests: int) -> None:
        self._tests_of_file = tests
        self.path, self.lines, self.mapped = path, lines, mapped
        self._defined_by = cache(self._outline)

    def read(self, index: int, is_edited: bool) -> tuple[int, Definition]:
        """The tests that a line matters to by where it stands, and the definition that it is a part of."""
        starts = [*self._starts(index)]
        top = starts[-1]
        function = next((start for start in reversed(starts) if FUNCTION.match(self.lines[start])), None)
        if function is None:
            member = MEMBER.match(self.lines[starts[-2]]) if is_edited and starts[1:] else None
            tests = self.mapped.tests_within(top) if is_edited else 0
            return tests, self._defined_by(top)._replace(member=member[1] if member else "")
        tests, is_body = self.mapped.tests_within(function), function != starts[0]
        if not (is_body and self.mapped.tests[index] & OUTSIDE):
            if not is_edited:
                return tests, Definition(set(), True)
            if is_body and not tests:  # nothing calls it, so one test that loads the file is enough
                tests = self._tests_of_file & ~OUTSIDE
                return tests & -tests, Definition(set(), True)
        name = FUNCTION.findall(self.lines[function])[0]
        if function != top and re.fullmatch(HOOK, name):
            return tests * is_edited, self._defined_by(top)
        return tests * is_edited, Definition({name}, self._keeps_to_its_name(function))

    def _starts(self, index: int) -> Iterator[int]:
        """The first line of its statement, and of each around that. A decorator counts as its definition."""
        indents = self.mapped.indents
        limit = indents[index] + 1
        for n in range(index, -1, -1):
            if n == 0 or (self.mapped.is_code(n) and indents[n] < limit):
                is_start = n == 0 or not CONTINUES.match(self.lines[n])
                limit = indents[n] + (not is_start)
                if is_start:
                    yield next((m for m in self._siblings(n, 1) if not self._is_decorator(m)), n)
                if not limit:
                    return

    def _siblings(self, start: int, step: int) -> Iterator[int]:
        """The statements of the same block, from this one on, or backwards."""
        indents = self.mapped.indents
        for n in range(start, len(indents) if step > 0 else -1, step):
            if indents[n] < indents[start]:
                return
            if indents[n] == indents[start] and not CONTINUES.match(self.lines[n]):
                yield n

    def _next(self, start: int, step: int) -> int | None:
        return next((n for n in self._siblings(start, step) if n != start), None)

    def _is_decorator(self, index: int) -> bool:
        return self.lines[index].lstrip().startswith("@")

    def _keeps_to_its_name(self, start: int) -> bool:
        before = self._next(start, -1)
        return not (HANDED_ON.match(self.lines[start]) or (before is not None and self._is_decorator(before)))

    def _outline(self, top: int) -> Definition:
        outliner = language_or_plain(self.path).outliner(self.path)
        blocks = outliner("\n".join(self.lines[top : self._next(top, 1)])) if outliner else []
        names = [owner or names for names, owner, _, _ in blocks]
        is_plain = classify(self.path) not in ("config", "migration") and self._keeps_to_its_name(top)
        return Definition({*" ".join(names).split()}, bool(names) and all(names) and is_plain)
