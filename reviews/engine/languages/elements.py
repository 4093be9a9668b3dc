"""The elements of a template or a component. Markup in code is read with the captures of `values.py`."""

import re
from html import unescape
from typing import TYPE_CHECKING

from reviews.engine.languages.markup.elements import Element, Piece, markup_elements
from reviews.engine.languages.markup.html import MAX_DEPTH
from reviews.engine.languages.queries import captures
from reviews.engine.languages.syntax import first_line, last_line, root_of, text_of
from reviews.engine.languages.values import MARKUP
from reviews.engine.paths import extension

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_CODE_CHARS = 500


def has_elements(path: str) -> bool:
    return extension(path) in MARKUP or path.endswith((".tsx", ".jsx", ".js"))


def read_elements(path: str, text: str) -> list[Element]:
    """In source order."""
    if extension(path) in MARKUP:
        return markup_elements(text, single_braces=extension(path) in ("svelte", "astro"))
    root = root_of(path, text) if "</" in text or "/>" in text else None
    found = captures(path, "values", root) if root else {}
    kinds = {node.id: kind for kind in ("text", "hole", "attribute") for node in found.get(kind, ())}
    tags = {node.start_byte: node for node in found.get("tag", ())}
    elements: list[Element] = []
    opened: list[tuple[int, Node]] = []
    placed: list[list[tuple[Node, Piece]]] = []  # the content of each element
    for node in found.get("element", ()):
        while opened and opened[-1][1].end_byte <= node.start_byte:
            opened.pop()
        if len(opened) >= MAX_DEPTH:
            continue
        tag, parent, slot = tags[node.start_byte], -1, ""
        if opened:
            parent, around = opened[-1]
            holders = (each for each in tags[around.start_byte].named_children if _holds(each, node))
            if not (slot := next((text_of(each.named_child(0)) for each in holders), "")):
                placed[parent].append((node, ("child", str(len(elements)))))
        name = "".join(re.findall(r"^<\s*([\w$.:-]+)", text_of(tag)[:MAX_CODE_CHARS]))
        attributes = dict(
            _attribute(each) for each in tag.named_children if kinds.get(each.id) == "attribute"
        )
        opened.append((len(elements), node))
        lines = first_line(node), last_line(tag), last_line(node)
        elements.append(Element(name, *lines, parent, slot, attributes, []))
        parts = ((each, kinds.get(each.id)) for each in node.named_children)
        placed.append(
            [(each, _piece(each, kind == "text")) for each, kind in parts if kind in ("text", "hole")]
        )
    for element, content in zip(elements, placed, strict=True):
        element.content.extend(_in_order(content))
    return elements


def _holds(outer: "Node", inner: "Node") -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte


def _piece(node: "Node", is_text: bool) -> Piece:
    return ("text", unescape(text_of(node))) if is_text else ("code", text_of(node)[:MAX_CODE_CHARS])


def _attribute(node: "Node") -> tuple[str, list[Piece]]:
    name, *values = (text_of(each)[:MAX_CODE_CHARS] for each in node.named_children)
    return name, [
        ("text", unescape(each[1:-1])) if each[0] in "\"'" else ("code", each) for each in values if each
    ]


def _in_order(content: "list[tuple[Node, Piece]]") -> list[Piece]:
    """An expression that holds elements gives way to them. A gap between two pieces is a space."""
    pieces: list[Piece] = []
    last = None
    for node, piece in sorted(content, key=lambda each: each[0].start_byte):
        if last and _holds(last, node):
            pieces.pop()
        elif last and last.end_byte < node.start_byte:
            pieces.append(("text", " "))
        pieces.append(piece)
        last = node
    return pieces
