"""Small questions about syntax nodes, asked alike of Python and of scripts."""

import re
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from reviews.engine.languages.syntax import ancestors, root_of, text_of
from reviews.engine.limits import MAX_ROUTE_PARTS

if TYPE_CHECKING:
    from tree_sitter import Node

MARK = "\0"  # stands on both sides of a name inside a string, until its value is looked up
TOO_LONG = f"{MARK}...{MARK}"  # stands for what is past MAX_ROUTE_PARTS
MEMBERS = ("attribute", "member_expression")
CALLS = ("call", "call_expression", "new_expression")
WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
TEXT_NODES = ("comment", "string_content", "string_fragment", "jsx_text", "regex_pattern", "escape_sequence")


def code_at(path: str, text: str, pattern: str) -> "Iterator[Node]":
    """The node at each match's first group, comments and strings apart. Far quicker than a walk."""
    spans = [found.span(1) for found in re.finditer(pattern.encode(), text.encode(errors="replace"))]
    if spans and (root := root_of(path, text)):
        for span in spans:
            node = root.descendant_for_byte_range(*span)
            if node and node.type not in TEXT_NODES:
                yield node


def calls_at(path: str, text: str, pattern: str) -> "Iterator[tuple[Node, Node]]":
    """Each name that `code_at` finds and that is called, as a function or a method, with its call."""
    for name in code_at(path, text, pattern):
        called = name.parent if name.parent and name.parent.type in MEMBERS else name
        if called.parent and called.parent.type in CALLS:
            yield name, called.parent


def field(node: "Node | None", name: str) -> "Node | None":
    return node.child_by_field_name(name) if node else None


def children(node: "Node | None") -> "list[Node]":
    return [child for child in node.named_children if child.type != "comment"] if node else []


def enclosing(node: "Node", types: Container[str]) -> "Node | None":
    return next((above for above in ancestors(node) if above.type in types), None)


def bare(node: "Node | None") -> "Node | None":
    while node and node.type in (*WRAPPERS, "await_expression", "jsx_expression"):
        node = next(iter(children(node)), None)
    return node


def member_name(node: "Node | None") -> str:
    return text_of(field(node, "attribute") or field(node, "property"))


def dotted(node: "Node | None") -> str:
    """ "a.b.c" for a name or a chain of attributes; otherwise empty."""
    node, parts = bare(node), []
    while node and node.type in MEMBERS:
        parts.append(member_name(node))
        node = bare(field(node, "object"))
    if not node or node.type not in ("identifier", "this", "shorthand_property_identifier"):
        return ""
    return ".".join([text_of(node), *reversed(parts)])


def callee(call: "Node | None") -> "Node | None":
    return bare(field(call, "function") or field(call, "constructor"))


def receiver(call: "Node | None") -> "Node | None":
    """The object whose method is called."""
    return bare(field(callee(call), "object"))


def whole_chain(node: "Node", *through: str) -> "Node":
    """The longest `a.b().c()` that starts with the node."""
    while (parent := node.parent) and parent.type in (*MEMBERS, "call_expression", *through):
        node = parent
    return node


def called_name(call: "Node | None") -> str:
    """The last word of what a call calls."""
    function = callee(call)
    return member_name(function) or dotted(function)


def arguments(call: "Node | None") -> "list[Node]":
    return [node for node in children(field(call, "arguments")) if node.type != "keyword_argument"]


def argument(call: "Node | None", position: int | None, keyword: str = "") -> "Node | None":
    for node in children(field(call, "arguments")) if keyword else ():
        if node.type == "keyword_argument" and text_of(field(node, "name")) == keyword:
            return field(node, "value")
    given = arguments(call)
    return bare(given[position]) if position is not None and -len(given) <= position < len(given) else None


def properties(node: "Node | None") -> "dict[str, Node]":
    """An object literal's values by key."""
    found = {}
    for child in children(node) if node and node.type == "object" else ():
        key = field(child, "key") or field(child, "name") or child
        if child.type != "spread_element":
            found[text_of(key).strip("'\"")] = bare(field(child, "value")) or child
    return found


def string_of(node: "Node | None", joins: int = 0) -> str | None:
    """A string's text, with each name in it between MARKs. None for what is surely no string."""
    node = bare(node)
    if not node:
        return None
    if joins > MAX_ROUTE_PARTS:
        return TOO_LONG
    if node.type in ("string", "template_string", "concatenated_string"):
        return "".join(_string_part(part, joins + 1) for part in children(node))
    if node.type in ("binary_operator", "binary_expression"):
        left, right = (string_of(field(node, side), joins + 1) for side in ("left", "right"))
        operator = text_of(field(node, "operator"))
        if left is None or operator not in ("+", "%"):
            return None
        if operator == "+":
            return left + (right or "")
        return left.replace("%s", right, 1) if right else left.replace("%s", MARK * 2)
    if node.type == "call" and called_name(node) in ("_", "gettext_lazy"):
        return string_of(argument(node, 0), joins + 1)
    return f"{MARK}{name}{MARK}" if (name := dotted(node)) else None


def _string_part(node: "Node", joins: int) -> str:
    if node.type in ("interpolation", "template_substitution"):
        return string_of(next(iter(children(node)), None), joins) or MARK * 2
    if node.type == "string":
        return string_of(node, joins) or ""
    if node.type == "escape_sequence":
        return text_of(node).replace("\\\\", "\\")
    return "" if node.type in ("string_start", "string_end") else text_of(node)


def literal(node: "Node | None") -> str:
    """The text of a string with nothing computed in it; otherwise empty."""
    text = string_of(node) or ""
    return "" if MARK in text else text


def literals(node: "Node | None") -> list[str]:
    """One string, or the strings of a list."""
    return [text for item in (node, *children(node)) if (text := literal(item))]
