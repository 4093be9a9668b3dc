"""What a query cannot say about the meaning of JavaScript and TypeScript code."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviews.engine.languages.program import Part, Program, unescape_quotes
from reviews.engine.languages.syntax import first_line, last_line, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


class ScriptProgram(Program):
    name_types = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
    number_types = ("number",)
    same_types = {"optional_parameter": "required_parameter"}

    def parts(self, parent: Part) -> list[Part]:
        if parent.node and parent.label in ("jsx_element", "template_string"):
            return list(self._with_text(parent.node, parent.typed))
        return super().parts(parent)

    def _literal(self, node: "Node") -> str:
        if node.type == "string":
            return "'" + unescape_quotes(text_of(node)[1:-1])
        return "'" + text_of(node) if node.type == "property_identifier" else ""

    def _with_text(self, node: "Node", typed: bool) -> Iterator[Part]:
        """Text is cut from the source, because the grammar leaves some of its white space out."""
        source, start = node.text or b"", node.start_byte
        position, line, since, text = start, first_line(node), first_line(node), ""
        for child in node.children:
            if child.type in ("jsx_text", "html_character_reference", "string_fragment", "escape_sequence"):
                continue
            between = source[position - start : child.start_byte - start].decode(errors="replace")
            text += _jsx_text(between) if node.type == "jsx_element" else between
            position, line = child.end_byte, last_line(child)
            if child.type == "jsx_expression":
                inside = [text_of(inner) for inner in child.named_children if inner.type != "comment"]
                if inside in ([], ['" "'], ["' '"]):
                    text += " " * len(inside)
                    continue
            if text:
                yield Part("text " + text, None, since, first_line(child))
            yield self._part(child, typed)
            since, text = line, ""


def _jsx_text(raw: str) -> str:
    """JSX drops the white space around each line break, and joins the lines with one space."""
    if "\n" not in raw:
        return raw
    first, *middle, last = raw.split("\n")
    lines = (first.rstrip(" \t"), *(line.strip(" \t") for line in middle), last.lstrip(" \t"))
    return " ".join(filter(None, lines))
