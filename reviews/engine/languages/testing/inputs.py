"""The fixed values that a test feeds to the code, wherever it writes them down."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.nodes import CALLS, children, field
from reviews.engine.languages.syntax import FUNCTIONS, root_of, text_of, walk
from reviews.engine.languages.testing.reader import MAX_NESTING, chain_name, has_a_name, one_line
from reviews.engine.languages.testing.records import without_layout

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
BINDINGS = {
    "variable_declarator": ("name", "value"),
    **dict.fromkeys(("assignment", "assignment_expression"), ("left", "right")),
    **dict.fromkeys(("augmented_assignment", "augmented_assignment_expression"), ("left", "right")),
}
LISTS = ("list", "tuple", "set", "array")


class Inputs(NamedTuple):
    values: list[str]  # in source order
    bindings: dict[str, list[str]]  # the values that each name is given
    fixed_names: set[str]  # with a value that holds no name, or such as Decimal("1.50") or new Date(0)


def read_inputs(path: str, code: str) -> Inputs:
    found = Inputs([], {}, set())
    if not (root := root_of(path, code)):
        return found
    for node in walk(root):
        target, value = (
            map(node.child_by_field_name, BINDINGS[node.type]) if node.type in BINDINGS else (None, None)
        )
        if target and value:
            name = text_of(target)
            found.bindings.setdefault(name, []).append(_normal(value))
            is_built = value.type == "new_expression" or (
                value.type == "call" and chain_name(value) == "Decimal"
            )
            if (content := field(value, "arguments") if is_built else value) and not has_a_name(content):
                found.fixed_names.add(name)
    return found._replace(values=list(_values(root, found.fixed_names)))


def nests_too_deeply(path: str, code: str) -> bool:
    root = root_of(path, code)
    level = [root] if root else []
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.named_children]
    return not root or bool(level)


def _normal(node: "Node") -> str:
    return without_layout(one_line(node))


def _values(root: "Node", fixed_names: set[str]) -> Iterator[str]:
    pending = [root]
    while pending:
        node = pending.pop()
        text = text_of(node) if node.type in ("identifier", "attribute", "member_expression") else ""
        if node.type in (*LITERALS, *FORMULAS) or (node.type in LISTS and not has_a_name(node)):
            yield _normal(node)
        elif text in fixed_names or CONSTANT.fullmatch(text):
            yield text
        else:
            pending += reversed(_parts_with_values(node))


def _parts_with_values(node: "Node") -> "list[Node]":
    parts = children(node)
    is_docstring = node.type == "expression_statement" and bool(parts) and parts[0].type == "string"
    if is_docstring or node.type.startswith("import_") or node.type == "assert_statement":
        return []
    if node.type in ("pair", "keyword_argument", *BINDINGS):
        return parts[-1:]
    if node.type in FUNCTIONS:
        return [part for part in parts if part != field(node, "name")]
    if node.type in CALLS and len(parts) > 1 and NAMING.fullmatch(chain_name(node).rpartition(".")[2]):
        given = parts[-1].named_children
        is_named = bool(given) and given[0].type in ("string", "template_string")
        return [parts[0], *given[is_named:]]
    return parts
