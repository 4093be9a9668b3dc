"""The locators and asserted values of a test file, and the values that its tests bring themselves.

A change concerns few of a test's literals. So the text is searched first, and only those places are read.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar, cast

from tree_sitter import Node

from reviews.engine.deadline import UndecidedError, check_deadline
from reviews.engine.languages.expectations.records import Expectation, Matcher
from reviews.engine.languages.expectations.usage import LiteralReader
from reviews.engine.languages.expectations.variables import Variables
from reviews.engine.languages.literals import STRINGS
from reviews.engine.languages.registry import support_for
from reviews.engine.languages.syntax import first_line, parse
from reviews.engine.languages.testing.reader import read_test_code, title_at

UNREAD = ("comment", "import_statement", "import_from_statement", "type_annotation", "interface_declaration")
LITERALS = (*STRINGS, "regex", "jsx_text")
PROPERTIES = ("property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
BEFORE_NAMES = (b" from ", b" it(", b" test(", b"\nit(", b"\ntest(", b"describe(", b".mock(")
ANY_STRING = rb"""("(?:[^"\\\n]|\\.)*+"|`[^`]*+`)"""
NEIGHBOURS_EACH_WAY = 4
LITERALS_NEARBY = 30  # among which the neighbours are sought
SEARCHES_BEFORE_INDEX = 60

T = TypeVar("T")
Answers = dict[tuple[str, int], Any]  # by question and place, as plain values that can be stored
# A literal's start and line, what it wants on which line, and what it gives.
Reading = tuple[int, int, list[tuple[tuple[str, ...], int]], list[str]]
NOTHING: Reading = (0, 0, [], [])


class TestReader:
    def __init__(self, path: str, text: str, known: Answers) -> None:
        """The file is parsed only for an answer that `known` lacks, which is then added to it."""
        self._path = path
        self._text = text
        self._source = text.encode(errors="replace")
        self._known = known

    def title_at(self, line: int) -> str:
        return self._answer("title", line, lambda: title_at(self._path, self._text, line))

    def skips(self, offset: int) -> bool:
        return self._answer("skips", offset, lambda: read_test_code(self._path, self._text).skips(offset))

    def expected(self, is_sought: Callable[[bytes], bool], fields: Iterable[str]) -> list[Expectation]:
        """What the literals that are sought expect, and where one of the fields is read."""
        values = (each for each in self._literals if not self._source.endswith(BEFORE_NAMES, 0, each[0]))
        offsets = [offset for offset, literal in values if is_sought(literal)]
        offsets += [offset for name in fields for offset in self._offsets_of(name, self._source)]
        return list(dict.fromkeys(self._expected_at(sorted(offsets))))

    def around(self, own: Expectation) -> list[Expectation]:
        """What the same test looks for just before and after."""
        index = bisect_left(self._literals, (own.offset,))
        before = self._literals[max(index - LITERALS_NEARBY, 0) : index][::-1]
        sides = (
            self._expected_at(offset for offset, _ in side)
            for side in (before, self._literals[index : index + LITERALS_NEARBY])
        )
        others = ((each for each in side if each.wanted.value != own.wanted.value) for side in sides)
        near = (each for side in others for each in islice(side, NEIGHBOURS_EACH_WAY))
        return [each for each in near if self.title_at(each.line) == self.title_at(own.line)]

    def given(self, word: str) -> Iterator[tuple[str, int]]:
        """The other strings and keys with the word, each with its line: input, fixtures, mocks."""
        # Only ASCII letters have another case among bytes.
        offsets = self._offsets_of(max(re.findall(r"[\0-\x7f]*", word), key=len) or word, self._lower)
        for _, line, _, given in map(self._reading_at, offsets):
            yield from ((value, line) for value in given)

    def _offsets_of(self, word: str, source: bytes) -> list[int]:
        check_deadline()
        found = re.finditer(re.escape(word.encode(errors="replace")) + rb"(?![A-Za-z0-9])", source)
        return [match.start() for match in found]

    def _expected_at(self, offsets: Iterable[int]) -> Iterator[Expectation]:
        for start, _, wanted, _ in map(self._reading_at, offsets):
            yield from (Expectation(Matcher._make(fields), line, start) for fields, line in wanted)

    def _answer(self, question: str, place: int, work_out: Callable[[], T]) -> T:
        if (question, place) not in self._known:
            self._known[question, place] = work_out()
        return cast("T", self._known[question, place])

    def _reading_at(self, offset: int) -> Reading:
        check_deadline()
        return self._answer("offset", offset, lambda: self._read_at(offset))

    def _read_at(self, offset: int) -> Reading:
        leaf, path = self._root.descendant_for_byte_range(offset, offset + 1), [self._root]
        while leaf and path[-1].type not in LITERALS and (child := path[-1].child_with_descendant(leaf)):
            path.append(child)
        node = path[-1]
        if node.type not in (*LITERALS, *PROPERTIES) or any(outer.type in UNREAD for outer in path):
            return NOTHING
        return self._answer("literal", node.start_byte, lambda: self._read(node))

    def _read(self, node: Node) -> Reading:
        wanted, given = self._literal_reader.of(node)
        return node.start_byte, first_line(node), [(tuple(each), line) for each, line in wanted], given

    @cached_property
    def _literals(self) -> list[tuple[int, bytes]]:
        """Each string and regular expression as written, with its offset. Far quicker than a parse."""
        found = re.finditer(support_for(self._path).literal_pattern or ANY_STRING, self._source)
        return [(match.start(), match[1]) for match in found if match[1]]

    @cached_property
    def _lower(self) -> bytes:
        return self._source.lower()

    @cached_property
    def _root(self) -> Node:
        if not support_for(self._path).literal_pattern:
            raise UndecidedError("what tests expect is not read in its language")
        if not (tree := parse(self._path, self._text)):
            raise UndecidedError("the file is too long or too deep to parse")
        return tree.root_node

    @cached_property
    def _literal_reader(self) -> LiteralReader:
        return LiteralReader(self._path, self._text, Variables(self._root, self._source))


def names_in(text: str, names: Collection[str]) -> list[str]:
    """Those of the names that the text has, and perhaps a few that are only parts of its words."""
    if len(names) > SEARCHES_BEFORE_INDEX:
        return [word for word in set(re.findall(r"[\w$]+", text)) if word in names]
    return [name for name in names if name in text]
