"""The fixed values that a test feeds to the code, wherever it writes them down."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.drafts.nodes import BINDINGS, CALLS, callee, has_a_name, plain
from reviews.engine.languages.syntax import FUNCTIONS, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

# The first argument of these names something, and a wrong name is what a repair is for.
NAMING = re.compile(
    r"require|import|import_module|patch|mock|doMock|spyOn|setattr|reverse|url_for|locator|get_?[Bb]y\w+"
    r"|parametrize|usefixtures|fixture|describe|it|test"
)
LITERALS = ("integer", "float", "number", "string", "template_string", "true", "false", "none", "null")
FORMULAS = ("unary_operator", "unary_expression", "binary_operator", "binary_expression")
CONSTANT = re.compile(r"(?:\w+\.)*[A-Z][A-Z\d_]+|[A-Z]\w*\.[A-Z]\w*")  # LIMIT, Status.PAID, Status.Paid
LISTS = ("list", "tuple", "set", "array")


class Inputs(NamedTuple):
    values: list[str]  # in source order
    bindings: Counter[str]  # how often each name is given a value
    fixed_names: set[str]

    def lost_in(self, after: "Inputs") -> list[str]:
        """A repair may add values and rename keys. Those that were there stay, in their order."""
        if gone := Counter(self.values) - Counter(after.values):
            return list(gone)
        rest = iter(after.values)
        moved = [value for value in self.values if value not in rest][:1]
        return moved + sorted(name for name in self.fixed_names if after.bindings[name] > self.bindings[name])


def read_inputs(root: "Node") -> Inputs:
    bindings: Counter[str] = Counter()
    fixed = set()
    for node in walk(root):
        if fields := BINDINGS.get(node.type):
            name, value = map(node.child_by_field_name, fields)
            bindings[text_of(name)] += 1
            if value and not has_a_name(value):
                fixed.add(text_of(name))
    return Inputs(list(_values(root, fixed)), bindings, fixed)


def _values(root: "Node", fixed_names: set[str]) -> Iterator[str]:
    pending = [root]
    while pending:
        node = pending.pop()
        text = text_of(node) if node.type in ("identifier", "attribute", "member_expression") else ""
        if node.type in (*LITERALS, *FORMULAS) or (node.type in LISTS and not has_a_name(node)):
            yield plain(node)
        elif text in fixed_names or CONSTANT.fullmatch(text):
            yield text
        else:
            pending += reversed(_parts_with_values(node))


def _parts_with_values(node: "Node") -> "list[Node]":
    parts = [part for part in node.named_children if part.type != "comment"]
    is_docstring = node.type == "expression_statement" and bool(parts) and parts[0].type == "string"
    if is_docstring or node.type.startswith("import_") or node.type == "assert_statement":
        return []
    if node.type in ("pair", "keyword_argument", *BINDINGS):
        return parts[-1:]
    if node.type in FUNCTIONS:
        return [part for part in parts if part != node.child_by_field_name("name")]
    if node.type in CALLS and len(parts) > 1 and NAMING.fullmatch(callee(node).rpartition(".")[2]):
        given = parts[-1].named_children
        is_named = bool(given) and given[0].type in ("string", "template_string")
        return [parts[0], *given[is_named:]]
    return parts
