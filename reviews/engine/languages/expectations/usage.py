"""What one literal or property of a test is for: to be found, or to be fed in."""

import re
from typing import NamedTuple

from tree_sitter import Node

from reviews.engine.languages.expectations.assertions import VALUE_ASSERTIONS
from reviews.engine.languages.expectations.calls import CallSite, call_around, is_needed
from reviews.engine.languages.expectations.matchers import is_negated, wanted_by
from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.expectations.selectors import is_markup, read_markup, regular_expression
from reviews.engine.languages.expectations.variables import Variables
from reviews.engine.languages.literals import HOLE, STRINGS, squash, string_value, with_holes, words
from reviews.engine.languages.nodes import enclosing
from reviews.engine.languages.registry import support_for
from reviews.engine.languages.syntax import field_text, first_line, text_of

NARRATION = {"it", "test", "describe", "context", "step", "only", "log", "print", "subtest", "mock", "patch"}
RESULT = r"(?i)\b(?:body|json|data|payload|res|response|result)\b"


class LiteralUsage(NamedTuple):
    wanted: list[tuple[Matcher, int]]  # each with its line
    given: list[str]

    def expect(self, wanted: Matcher, line: int) -> None:
        """Of a value that the test puts together at run time, each fixed part must still be there."""
        parts = [wanted]
        if HOLE in wanted.value:
            if wanted.rule == "pattern" or wanted.kind in ("field", "class"):
                return
            rule = wanted.rule if wanted.rule == "loose" else "contains"
            parts = [wanted._replace(value=part.strip(), rule=rule) for part in wanted.value.split(HOLE)]
        self.wanted.extend((part, line) for part in parts if words(part.value) or part.rule == "present")


class LiteralReader:
    def __init__(self, path: str, text: str, variables: Variables) -> None:
        self._playwright = path.endswith(".py") or support_for(path).framework(text) == "playwright"
        self._uses_database = "prisma" in text and ".mock(" not in text  # a mocked client takes any field
        self._variables = variables

    def of(self, node: Node) -> LiteralUsage:
        usage, parent = LiteralUsage([], []), node.parent
        if not parent or parent.type == "expression_statement":
            return usage
        if node.type == "jsx_text":
            usage.given.append(squash(text_of(node)))
        elif node.type in STRINGS or node.type == "regex":
            self._literal(node, parent, usage)
        elif parent.type in ("pair", "object"):
            self._key(node, text_of(node), usage)
        elif _is_read_from_result(node, parent):
            usage.expect(Matcher("field", text_of(node)), first_line(node))
        return usage

    def _literal(self, node: Node, parent: Node, usage: LiteralUsage) -> None:
        value = field_text(node, "pattern") if node.type == "regex" else string_value(node)
        if parent.type == "pair" and parent.child(0) == node:
            self._key(node, value, usage)
        elif parent.type in ("subscript", "subscript_expression"):
            outer = parent.parent
            if outer and outer.type.startswith("assignment") and outer.child(0) == parent:
                usage.given.append(value)
            elif is_needed(node):
                usage.expect(Matcher("field", value), first_line(node))
        else:
            uses = [(use, call_around(use)) for use in self._variables.uses(node)]
            places = [(use, call) for use, call in uses if call or _is_in_markup(use)]
            for place, call in places or [(node, call_around(node))]:
                self._argument(node, value, place, call, usage)

    def _argument(
        self, node: Node, value: str, place: Node, call: CallSite | None, usage: LiteralUsage
    ) -> None:
        if call and ((call.name in NARRATION and call.position == 0) or is_negated(call)):
            return
        is_pattern = node.type == "regex" or bool(call and call.is_pattern)
        value = value if is_pattern else with_holes(value)
        found = wanted_by(call, squash(value), self._playwright)
        # A mock's markup may get its test id from a helper that is named like a locator.
        if found is None or (found and found[0].kind == "testid" and _is_in_markup(node)):
            usage.given.append(squash(value))
        elif found and is_needed(place):
            for wanted in found:
                if is_pattern:
                    flags = field_text(node, "flags") or (call.flags if call else "")
                    usage.expect(regular_expression(wanted, flags), first_line(node))
                elif wanted.kind in ("value", "argument") and is_markup(value):
                    for part, offset in read_markup(value):
                        usage.expect(part, first_line(node) + offset)
                else:
                    usage.expect(wanted, first_line(node))

    def _key(self, node: Node, name: str, usage: LiteralUsage) -> None:
        call = call_around(node)
        if call and call.name in VALUE_ASSERTIONS:
            if not is_negated(call):
                usage.expect(Matcher("field", name), first_line(node))
            return
        if self._uses_database:
            usage.expect(Matcher("column", name), first_line(node))
        usage.given.append(name)


def _is_in_markup(node: Node) -> bool:
    return enclosing(node, ["jsx_expression"]) is not None


def _is_read_from_result(node: Node, parent: Node) -> bool:
    """Whether a property is read from what the code under test gave back."""
    outer = parent.parent
    if not outer:
        return False
    if parent.type == "member_expression":
        receiver = field_text(parent, "object")[-80:]
        is_result = not receiver.startswith("expect") and re.search(RESULT, receiver) is not None
        return is_result and outer.type != "call_expression" and is_needed(node)
    holder = {"object_pattern": outer, "pair_pattern": outer.parent}.get(parent.type)
    return holder is not None and holder.type == "variable_declarator"
