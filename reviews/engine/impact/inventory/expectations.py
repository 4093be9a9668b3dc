"""The locators and asserted values of test files, and the values that the tests bring themselves."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import partial
from typing import NamedTuple

from tree_sitter import Node, Parser

from reviews.engine.change import Snapshot
from reviews.engine.facts.per_blob import facts_per_blob
from reviews.engine.impact.inventory.calls import Call, call_around, holder_of, is_needed
from reviews.engine.impact.inventory.literals import HOLE, STRINGS, squash, string_value, with_holes, words
from reviews.engine.impact.inventory.matchers import VALUE_ASSERTIONS, is_negated, wanted_by
from reviews.engine.impact.inventory.read import script_framework
from reviews.engine.impact.inventory.records import Expectation, Wanted
from reviews.engine.impact.inventory.selectors import is_markup, read_markup, regular_expression
from reviews.engine.ports import FactStore
from reviews.engine.syntax import (
    GRAMMARS,
    MAX_PARSED_CHARS,
    ancestors,
    extension,
    field_text,
    first_line,
    language,
    text_of,
)

TEST_CALL = r"(?:it|test|specify)(?:\.(?:only|concurrent|serial|each\b[\s\S]*))?"
SKIPPED_CALL = (
    r"x(?:it|test|describe)|(?:it|test|describe|context)(?:\.\w+)?\.(?:skip|fixme|todo|fails?|failing)"
)
SKIPPED_DECORATOR = r"@(?:\w+\.)*(?:skip|xfail|expectedFailure)\b"
NARRATION = {"it", "test", "describe", "context", "step", "only", "log", "print", "subtest", "mock", "patch"}
UNREAD = ("comment", "import_statement", "import_from_statement", "type_annotation", "interface_declaration")
RESULT = r"(?i)\b(?:body|json|data|payload|res|response|result)\b"
MAX_VALUE_CHARS = 300
MAX_USES = 10


class Expectations(NamedTuple):
    expected: list[Expectation]
    # By test, the other strings and keys, one to a line: typed input, fixtures, mocks, own markup.
    given: dict[str, str]


_Row = tuple[tuple[str, ...], int, str]
_Facts = tuple[list[_Row], dict[str, list[_Row]], dict[str, str]]


def read_expectations(
    snapshot: Snapshot, store: FactStore, paths: Iterable[str], fields: Set[str]
) -> dict[str, Expectations]:
    """Tests read far more fields than anything else, so only those named in `fields` are given."""
    by_extension: dict[str, list[str]] = {}
    for path in paths:
        by_extension.setdefault(extension(path), []).append(path)
    found = {}
    for ending, alike in by_extension.items():
        facts = facts_per_blob(snapshot, store, f"expectations.{ending}", alike, partial(_extract, ending))
        for path, (rows, by_field, given) in facts.items():
            rows = [*rows, *(row for name in by_field if name in fields for row in by_field[name])]
            found[path] = Expectations([Expectation(Wanted._make(row[0]), *row[1:]) for row in rows], given)
    return found


def uses_database(text: str) -> bool:
    """A mocked client takes any field."""
    return "prisma" in text and ".mock(" not in text


def _extract(ending: str, text: str) -> _Facts:
    reader = _Reader(ending == "py" or script_framework(text) == "playwright", uses_database(text))
    # Not through syntax.parse, which would keep the trees of hundreds of tests in memory.
    if len(text) <= MAX_PARSED_CHARS:
        reader.read(Parser(language(GRAMMARS[ending])).parse(text.encode(errors="replace")).root_node)
    rows: list[_Row] = []
    by_field: dict[str, list[_Row]] = {}
    plain: dict[Wanted, tuple[str, ...]] = {}  # one tuple for equal values, which is stored and loaded once
    for wanted, line, title in sorted(dict.fromkeys(reader.expected), key=lambda each: each.line):
        target = by_field.setdefault(wanted.value, []) if wanted.kind in ("field", "column") else rows
        target.append((plain.setdefault(wanted, tuple(wanted)), line, title))
    return rows, by_field, {title: "\n".join(dict.fromkeys(own)) for title, own in reader.given.items()}


def _running_nodes(root: Node) -> Iterator[tuple[Node, str]]:
    """Each node with the title of the test around it. Skipped tests cannot fail, so they are left out."""
    pending = [(root, "")]
    while pending:
        node, title = pending.pop()
        kind = node.type
        if kind in UNREAD:
            continue
        if kind == "call_expression" and (arguments := node.child_by_field_name("arguments")):
            if arguments.named_child_count > 1 and arguments.named_children[0].type in STRINGS:
                callee = field_text(node, "function")
                if re.fullmatch(SKIPPED_CALL, callee):
                    continue
                if re.fullmatch(TEST_CALL, callee):
                    title = text_of(arguments.named_children[0])[1:-1]
        elif kind == "decorated_definition":
            if any(re.match(SKIPPED_DECORATOR, text_of(child)) for child in node.named_children[:-1]):
                continue
        elif kind == "function_definition" and field_text(node, "name").startswith("test"):
            title = field_text(node, "name")
        yield node, title
        if kind not in STRINGS:
            pending += [(child, title) for child in reversed(node.named_children)]


class _Reader:
    def __init__(self, playwright: bool, uses_prisma: bool) -> None:
        self.playwright = playwright
        self.uses_prisma = uses_prisma
        self.expected: list[Expectation] = []
        self.given: dict[str, list[str]] = defaultdict(list)

    def read(self, root: Node) -> None:
        literals: list[tuple[Node, str, list[Node]]] = []
        # A variable's uses, up to its next assignment, say what the literal in it is for.
        uses: dict[str, list[Node]] = {}
        for node, title in _running_nodes(root):
            kind = node.type
            if kind in STRINGS or kind == "regex":
                literals.append((node, title, []))
                if name := holder_of(node):
                    uses[name] = literals[-1][2]
            elif kind == "identifier":
                if len(found := uses.get(text_of(node), [node] * MAX_USES)) < MAX_USES:
                    found.append(node)
            elif kind == "jsx_text":
                self.given[title].append(squash(text_of(node)))
            elif kind in ("property_identifier", "shorthand_property_identifier"):
                self._property(node, title)
                if len(found := uses.get(f".{text_of(node)}", [node] * MAX_USES)) < MAX_USES:
                    found.append(node.parent or node)
            elif kind == "shorthand_property_identifier_pattern" and _is_result(node):
                self._expect(Wanted("field", text_of(node)), first_line(node), title)
        for node, title, places in literals:
            self._literal(node, title, places)

    def _literal(self, node: Node, title: str, uses: list[Node]) -> None:
        value = field_text(node, "pattern") if node.type == "regex" else string_value(node)
        parent = node.parent
        if not parent or parent.type == "expression_statement":
            return
        if parent.type == "pair" and parent.child(0) == node:
            self._key(node, value, title)
        elif parent.type in ("subscript", "subscript_expression"):
            outer = parent.parent
            if outer and outer.type.startswith("assignment") and outer.child(0) == parent:
                self.given[title].append(value)
            elif is_needed(node):
                self._expect(Wanted("field", value), first_line(node), title)
        else:
            calls = [(use, call_around(use)) for use in uses if use.type != "pair"]
            for place, call in [each for each in calls if each[1]] or [(node, call_around(node))]:
                self._argument(node, value, title, place, call)

    def _argument(self, node: Node, value: str, title: str, place: Node, call: Call | None) -> None:
        if call and ((call.name in NARRATION and call.position == 0) or is_negated(call)):
            return
        is_pattern = node.type == "regex" or bool(call and call.is_pattern)
        value = value if is_pattern else with_holes(value)
        found = wanted_by(call, squash(value), self.playwright)
        # A mock's markup may get its test id from a helper that is named like a locator.
        is_own = (
            found and found[0].kind == "testid" and any(up.type == "jsx_expression" for up in ancestors(node))
        )
        if found is None or is_own:
            self.given[title].append(squash(value))
        elif found and is_needed(place):
            for wanted in found:
                if is_pattern:
                    flags = field_text(node, "flags") or (call.flags if call else "")
                    self._expect(regular_expression(wanted, flags), first_line(node), title)
                elif wanted.kind in ("value", "argument") and is_markup(value):
                    for part, offset in read_markup(value):
                        self._expect(part, first_line(node) + offset, title)
                else:
                    self._expect(wanted, first_line(node), title)

    def _property(self, node: Node, title: str) -> None:
        parent = node.parent
        if parent and parent.type in ("pair", "object"):
            self._key(node, text_of(node), title)
        elif parent and parent.type == "pair_pattern" and _is_result(parent):
            self._expect(Wanted("field", text_of(node)), first_line(node), title)
        elif parent and parent.type == "member_expression":
            is_called = parent.parent and parent.parent.type == "call_expression"
            if not is_called and _is_result(parent) and is_needed(node):
                self._expect(Wanted("field", text_of(node)), first_line(node), title)

    def _key(self, node: Node, name: str, title: str) -> None:
        call = call_around(node)
        if call and call.name in VALUE_ASSERTIONS:
            if not is_negated(call):
                self._expect(Wanted("field", name), first_line(node), title)
            return
        if self.uses_prisma:
            self._expect(Wanted("column", name), first_line(node), title)
        self.given[title].append(name)

    def _expect(self, wanted: Wanted, line: int, title: str) -> None:
        """Of a value that the test puts together at run time, each fixed part must still be there."""
        parts = [wanted]
        if HOLE in wanted.value:
            if wanted.rule == "pattern" or wanted.kind in ("field", "class"):
                return
            rule = wanted.rule if wanted.rule == "loose" else "contains"
            parts = [wanted._replace(value=part.strip(), rule=rule) for part in wanted.value.split(HOLE)]
        for part in parts:
            if len(part.value) <= MAX_VALUE_CHARS and (words(part.value) or part.rule == "present"):
                self.expected.append(Expectation(part, line, title))


def _is_result(node: Node) -> bool:
    """Whether a property is read from what the code under test gave back."""
    if node.type == "member_expression":
        receiver = field_text(node, "object")[-80:]
        return not receiver.startswith("expect") and re.search(RESULT, receiver) is not None
    return bool(node.parent and node.parent.parent and node.parent.parent.type == "variable_declarator")
