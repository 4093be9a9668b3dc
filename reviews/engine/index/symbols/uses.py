"""Where a file uses a name."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.languages.javascript import definitions as script
from reviews.engine.languages.nodes import MEMBERS, children, code_at, dotted, field
from reviews.engine.languages.python import definitions as python
from reviews.engine.languages.syntax import FUNCTIONS, ancestors, first_line, last_line, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES = ("identifier", "type_identifier", "shorthand_property_identifier")
QUALIFIED = (*MEMBERS, "nested_type_identifier", "nested_identifier")
IMPORTS = ("import_statement", "import_from_statement", "export_specifier", "jsx_closing_element")
# The field of each kind of node that gives a name a new meaning.
BINDERS = {
    **dict.fromkeys(("assignment", "for_statement", "for_in_clause", "for_in_statement"), "left"),
    **dict.fromkeys(("variable_declarator", "default_parameter", "typed_default_parameter"), "name"),
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    **dict.fromkeys(("function_definition", "function_declaration", "named_expression"), "name"),
}
PATTERNS = ("parameters", "lambda_parameters", "typed_parameter", "as_pattern_target", "pattern_list")


def references(path: str, text: str, name: str) -> "Iterator[tuple[Node, list[str]]]":
    """Each use of a name of the file's top level, with the attributes that are read from it."""
    pattern = rf"({re.escape(name)})(?![\w$])"
    nodes = [node for node in code_at(path, text, pattern) if text_of(node) == name]
    binders = {node for node in nodes if _binds(node)}
    shadowed = {scope.id for node in binders if (scope := _scope(node))}
    for node in nodes:
        if node.type not in NAMES or node in binders or _is_label(node):
            continue
        if any(above.id in shadowed or above.type in IMPORTS for above in ancestors(node)):
            continue
        outer = node
        while outer.parent and outer.parent.type in QUALIFIED and outer.parent.start_byte == node.start_byte:
            outer = outer.parent
        yield outer, (dotted(outer) or text_of(outer)).split(".")[1:]


def _binds(node: "Node") -> bool:
    parent = node.parent
    if not parent:
        return False
    if node.type.endswith("_pattern") or parent.type in PATTERNS or parent.type.endswith("_pattern"):
        return True
    return parent.type in BINDERS and field(parent, BINDERS[parent.type]) == node


def _scope(binder: "Node") -> "Node | None":
    scopes = (node for node in ancestors(binder) if node.type in FUNCTIONS and field(node, "name") != binder)
    return next(scopes, None)


def _is_label(node: "Node") -> bool:
    """An attribute, a keyword or a definition's own name: spelled alike, but no use."""
    parent = node.parent
    if not parent or parent.type.startswith("jsx_") or parent.type == "generic_type":
        return False
    return node in (field(parent, "attribute"), field(parent, "name"))


def definitions(path: str, text: str) -> "list[tuple[str, Node]]":
    """What the file defines at its top level, each method before its class, as "Class.method"."""
    tree = parse(path, text)
    found: list[tuple[str, Node]] = []
    for statement in children(tree.root_node if tree else None):
        for name, node in defined_by(path, statement):
            body = field(node, "body") if "class" in node.type else None
            for member in children(body):
                method = field(member, "definition") or member
                if method.type in FUNCTIONS:
                    found.append((f"{name}.{text_of(field(method, 'name'))}", member))
            found.append((name, node if node.type == "variable_declarator" else statement))
    return found


def owners_by_line(path: str, text: str) -> dict[int, str]:
    """The innermost of the definitions for each line that stands in one."""
    spans = {(first_line(node), last_line(node)): name for name, node in reversed(definitions(path, text))}
    return {line: name for (first, last), name in spans.items() for line in range(first, last + 1)}


def defined_by(path: str, statement: "Node") -> "list[tuple[str, Node]]":
    if not path.endswith((".py", ".pyi")):
        return script.declared(statement)
    nodes = (node for node in python.statements(statement) if not node.type.startswith("import"))
    return [(name, node) for node in nodes for name in python.bound_names(node)]
