"""The names that a statement or a pattern defines."""

import re
from typing import TYPE_CHECKING

from reviews.engine.languages.definitions import DEFAULT
from reviews.engine.languages.nodes import children, dotted, field
from reviews.engine.languages.syntax import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

VARIABLES = ("lexical_declaration", "variable_declaration")


def declared(statement: "Node") -> "list[tuple[str, Node]]":
    """The names that a statement at the top of a file defines, each with its node."""
    node = field(statement, "declaration") or statement
    if node.type in ("ambient_declaration", "expression_statement") and children(node):
        node = children(node)[0]
    if node.type in VARIABLES:
        return [(name, part) for part in children(node) for name in pattern_names(field(part, "name"))]
    if node.type == "assignment_expression":
        found = re.fullmatch(r"(?:module\.)?exports(?:\.(\w+))?", dotted(field(node, "left")))
        return [(found[1] or DEFAULT, node)] if found else []
    if name := field(node, "name"):
        return [(text_of(name), node)]
    if node.type == "import_alias":
        return [(text_of(children(node)[0]), node)]
    return [(DEFAULT, node)] if node.type == "export_statement" and field(node, "value") else []


def pattern_names(pattern: "Node | None") -> list[str]:
    kinds = ("identifier", "shorthand_property_identifier_pattern")
    parts = walk(pattern, lambda part: part.type != "type_annotation") if pattern else ()
    return [text_of(part) for part in parts if part.type in kinds]
