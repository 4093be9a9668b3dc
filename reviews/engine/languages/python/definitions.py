"""The names of a Python module."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.index.symbols.records import WHOLE, Import, Module
from reviews.engine.languages.nodes import children, code_at, field, string_of
from reviews.engine.languages.syntax import first_line, parse, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

DEFINITIONS = ("function_definition", "class_definition")
COMPUTED_NAMES = r"\b(?:globals|locals|vars)\(\)|\bexec\(|\bsys\.modules\b"


def read_module(path: str, text: str) -> Module:
    tree = parse(path, text)
    if not tree:
        return Module([], {}, [], {}, True)
    imports = [
        found
        for word in code_at(path, text, r"(import)\b")
        if word.type == "import" and word.parent
        for found in imports_of(word.parent)
    ]
    names = [name for line in re.findall(r"global ([\w, ]+)", text) for name in re.findall(r"\w+", line)]
    constants: dict[str, str] = {}
    for statement in statements(tree.root_node):
        names += bound_names(statement)
        # A settings class is read as if its attributes stood in the module.
        body = children(field(statement, "body")) if statement.type == "class_definition" else []
        for node in (statement, *(inner for line in body for inner in children(line)[:1])):
            if node.type == "assignment" and (value := string_of(field(node, "right"))) is not None:
                constants.setdefault(text_of(field(node, "left")), value)
    return Module(
        [found for found in imports if found[0] != WHOLE],
        {name: name for name in names if name != WHOLE},
        [specifier for local, specifier, _, _ in imports if local == WHOLE],
        constants,
        tree.root_node.has_error or "__getattr__" in names or bool(re.search(COMPUTED_NAMES, text)),
    )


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


def bound_names(node: "Node") -> list[str]:
    if node.type in DEFINITIONS:
        return [text_of(field(node, "name"))]
    if node.type in ("import_statement", "import_from_statement"):
        return [local for local, _, _, _ in imports_of(node)]
    if node.type not in (
        "assignment",
        "for_statement",
        "type_alias_statement",
        "as_pattern",
        "named_expression",
    ):
        return []
    target = field(node, "left") or field(node, "alias") or field(node, "name")
    parts = walk(target, lambda part: part.type not in ("attribute", "subscript")) if target else ()
    return [text_of(part) for part in parts if part.type == "identifier"]


def imports_of(statement: "Node") -> Iterator[Import]:
    module = text_of(field(statement, "module_name"))
    if any(child.type == "wildcard_import" for child in statement.named_children):
        yield WHOLE, module, WHOLE, first_line(statement)
    for node in statement.children_by_field_name("name"):
        name, alias = text_of(field(node, "name") or node), text_of(field(node, "alias"))
        if module:
            yield alias or name, module, name, first_line(node)
        else:
            top = name.partition(".")[0]
            yield alias or top, name if alias else top, WHOLE, first_line(node)
