"""The statements that run when a module is imported."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.languages.nodes import field

if TYPE_CHECKING:
    from tree_sitter import Node


def statements(root: "Node") -> "Iterator[Node]":
    """All that runs at import, under `if`, `try` and `with` too, but nothing inside a definition."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if node.type.endswith(
            ("module", "block", "_statement", "_clause", "decorated_definition", "with_item")
        ):
            pending += reversed(node.named_children)
        elif node.type == "assignment" and (right := field(node, "right")) and right.type == "assignment":
            pending.append(right)
