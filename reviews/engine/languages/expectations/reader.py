"""The locators and asserted values of a test file, and the values that its tests bring themselves.

A change concerns few of a test's literals. So the text is searched first, and only those places are read.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from reviews.engine.deadline import UndecidedError, check_deadline
from reviews.engine.languages.expectations.records import Expectation, Matcher
from reviews.engine.languages.expectations.usage import LiteralReader
from reviews.engine.languages.expectations.variables import Variables
from reviews.engine.languages.literals import STRINGS
from reviews.engine.languages.registry import support_for
from reviews.engine.languages.syntax import first_line, parse
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.languages.testing.records import Span, TestCode, TestDefinition

UNREAD = ("comment", "import_statement", "import_from_statement", "type_annotation", "interface_declaration")
LITERALS = (*STRINGS, "regex", "jsx_text")
PROPERTIES = ("property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
BEFORE_NAMES = (b" from ", b" it(", b" test(", b"\nit(", b"\ntest(", b"describe(", b".mock(")
ANY_STRING = rb"""("(?:[^"\\\n]|\\.)*+"|`[^`]*+`)"""
NEIGHBOURS_EACH_WAY = 4
LITERALS_NEARBY = 30  # among which the neighbours are sought
SEARCHES_BEFORE_INDEX = 60


# As plain values, to be stored: what a place wants on which line, what it gives, its start, and its test.
Reading = tuple[list[tuple[tuple[str, ...], int]], list[str], int, str, int, int]
NO_TEST = ("", 1, 0)  # a title, a first line and a last line
NOTHING: Reading = ([], [], 0, *NO_TEST)


class TestReader:
    def __init__(self, path: str, text: str, known: dict[int, Reading]) -> None:
        self._path = path
        self._text = text
        self._source = text.encode(errors="replace")
        self._known = known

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
        return [
            each for side in others for each in islice(side, NEIGHBOURS_EACH_WAY) if each.title == own.title
        ]

    def given(self, word: str) -> Iterator[tuple[str, str]]:
        """The other strings and keys with the word, each after its test's title: input, fixtures, mocks."""
        # Only ASCII letters have another case among bytes.
        for offset in self._offsets_of(max(re.findall(r"[\0-\x7f]*", word), key=len) or word, self._lower):
            _, given, _, title, _, _ = self._at(offset)
            yield from ((title, value) for value in given)

    def _offsets_of(self, word: str, source: bytes) -> list[int]:
        check_deadline()
        found = re.finditer(re.escape(word.encode(errors="replace")) + rb"(?![A-Za-z0-9])", source)
        return [match.start() for match in found]

    def _expected_at(self, offsets: Iterable[int]) -> Iterator[Expectation]:
        for offset in offsets:
            wanted, _, start, title, first, last = self._at(offset)
            for fields, line in wanted:
                yield Expectation(Matcher._make(fields), line, title, start, range(first, last + 1))

    def _at(self, offset: int) -> Reading:
        if offset not in self._known:
            self._known[offset] = self._read_at(offset)
        return self._known[offset]

    def _read_at(self, offset: int) -> Reading:
        leaf = self._root.descendant_for_byte_range(offset, offset + 1)
        if not leaf or leaf.type in ("identifier", "type_identifier", "comment"):
            return NOTHING
        path = [self._root]
        while path[-1].type not in LITERALS and (child := path[-1].child_with_descendant(leaf)):
            path.append(child)
        check_deadline()
        node = path[-1]
        if node.type not in (*LITERALS, *PROPERTIES):
            return NOTHING
        if node.start_byte in self._known:
            return self._known[node.start_byte]
        reading = NOTHING
        # A skipped test cannot fail.
        if not any(outer.type in UNREAD or outer.byte_range in self._code.skipped for outer in path):
            wanted, given = self._literal_reader.of(node)
            test = self._test_around(path)
            reading = ([(tuple(each), line) for each, line in wanted], given, node.start_byte, *test)
        self._known[node.start_byte] = reading
        return reading

    def _test_around(self, path: list[Node]) -> tuple[str, int, int]:
        for outer in reversed(path):
            if test := self._tests.get(outer.byte_range):
                is_in_decorator = first_line(path[-1]) < test.line
                return test.name, first_line(outer) if is_in_decorator else test.line, test.lines[-1]
        return NO_TEST

    @cached_property
    def _code(self) -> TestCode:
        return read_test_code(self._path, self._text)

    @cached_property
    def _tests(self) -> dict[Span, TestDefinition]:
        return {test.span: test for test in self._code.tests if test.name}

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
