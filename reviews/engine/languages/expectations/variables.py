"""Where a literal ends up when a test keeps it in a variable."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reviews.engine.deadline import check_deadline
from reviews.engine.languages.expectations.calls import ASSIGNMENTS, value_around
from reviews.engine.languages.nodes import field
from reviews.engine.languages.syntax import field_text, text_of


def uses_of(literal: Node, root: Node, source: bytes) -> Iterator[Node]:
    """The expressions that stand for it, up to the next assignment."""
    value = value_around(literal)
    if not (assignment := value.parent) or assignment.type not in ASSIGNMENTS:
        return
    target = field_text(assignment, ASSIGNMENTS[assignment.type])
    is_property = assignment.type.endswith("definition") or target.startswith(("this.", "self.", "cls."))
    name = target.rpartition(".")[2]
    pattern = re.compile(re.escape("." * is_property + name).encode() + rb"(?![\w$])")
    for found in pattern.finditer(source, value.end_byte):
        check_deadline()
        node = root.descendant_for_byte_range(found.end() - 1, found.end())
        if not node or not node.type.endswith("identifier") or text_of(node) != name:
            continue
        use = (node.parent or node) if is_property else node
        parent = use.parent or use
        if parent.type in ASSIGNMENTS and field(parent, ASSIGNMENTS[parent.type]) == use:
            return
        is_keyword = parent.type == "keyword_argument" and field(parent, "name") == use
        if use.type != "property_identifier" and not is_keyword:
            yield use
