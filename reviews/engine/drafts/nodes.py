"""Parts of a test's syntax tree, in Python or in a script."""

import re
from typing import TYPE_CHECKING

from reviews.engine.languages.syntax import field_text, parse, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_DEPTH = 100  # each check walks up or down from every call
CALLS = ("call", "call_expression")
BINDINGS = {
    "variable_declarator": ("name", "value"),
    **dict.fromkeys(("assignment", "assignment_expression"), ("left", "right")),
    **dict.fromkeys(("augmented_assignment", "augmented_assignment_expression"), ("left", "right")),
}


def nests_too_deeply(path: str, code: str) -> bool:
    tree = parse(path, code)
    if not tree:
        return True
    level = [tree.root_node]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.named_children]
    return bool(level)


def callee(call: "Node") -> str:
    """Such as "expect.not.toBe" for expect(a).not.toBe(b)."""
    names = []
    node: Node | None = call
    while node:
        if node.type in CALLS:
            node = node.child_by_field_name("function")
        elif node.type in ("attribute", "member_expression"):
            names.append(field_text(node, "attribute") or field_text(node, "property"))
            node = node.child_by_field_name("object")
        else:
            names.append(text_of(node) if node.type == "identifier" else "")
            break
    return ".".join(reversed(names))


def has_a_name(node: "Node") -> bool:
    return any(part.type in ("identifier", "this") for part in walk(node))


def plain(node: "Node") -> str:
    """Without the layout and the choice of quotes, which change nothing."""
    return (
        re.sub(r",\s*+(?=[)\]}])", "", "".join(map(str.strip, text_of(node).split("\n"))))
        .replace("'", '"')
        .replace(", ", ",")
    )
