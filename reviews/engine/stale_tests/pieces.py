"""The values that a source file can put before a test: text, attributes, strings and fields."""

import re
from collections.abc import Callable, Iterator
from html import unescape as unescape_html

from tree_sitter import Node

from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.expectations.selectors import is_markup
from reviews.engine.languages.literals import HOLE, STRINGS, squash, string_value, with_holes, words
from reviews.engine.languages.markup.html import (
    LOGGED,
    Piece,
    html_tag,
    markup_pieces,
    quoted_pieces,
    role_of,
)
from reviews.engine.languages.nodes import CALLS
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.syntax import field_text, first_line, last_line, parse, text_of
from reviews.engine.paths import extension

MARKUP = {
    *("html", "htm", "vue", "svelte", "astro", "jinja", "jinja2", "j2", "njk", "twig", "hbs", "ejs", "erb"),
    *("liquid", "mustache", "tmpl", "gohtml", "heex", "cshtml", "txt", "xml", "mjml", "pug", "haml", "slim"),
    "razor",
}
UNPARSED_CODE = {"go", "rb", "php", "java", "kt", "rs", "cs", "ex", "json", "yml", "yaml"}
UNREAD = {
    *("comment", "import_statement", "import_from_statement", "literal_type", "type"),
    *("subscript", "subscript_expression", "comparison_operator"),
}
FUNCTIONS = ("arrow_function", "function_expression")
LOGGER = r"(?i)(?:\b_?log|logger|logging|console)\.(?:log|trace|debug|info|warn|warning|error|exception)$"
SCHEMA_CLASS = r"Serializer|Schema|BaseModel|SQLModel|TypedDict"
ATTRIBUTE_KEY = r"class(?:Name)?|data-[\w-]+"

LineFilter = Callable[[int, int], bool]


def is_readable(path: str) -> bool:
    ending = extension(path)
    return bool(grammar_of(path)) or ending in MARKUP or ending in UNPARSED_CODE or ending == "prisma"


def read_pieces(path: str, text: str, within: LineFilter = lambda first, last: True) -> list[Piece]:
    """`within` is asked about a range of lines, and spares the parts of a file that are of no interest."""
    ending = extension(path)
    if tree := parse(path, text):
        pieces = []
        for statement in tree.root_node.named_children:
            if found := list(_code_pieces(statement, within)):
                owner = read_definitions(path, text).sole_name_on(first_line(statement), last_line(statement))
                pieces += [piece._replace(owner=owner) for piece in found]
    elif ending in MARKUP:
        pieces = markup_pieces(text, single_braces=ending in ("svelte", "astro"))
    elif ending == "prisma":
        lines = enumerate(text.split("\n"), 1)
        pieces = [
            Piece("field", m[1], at, at) for at, line in lines if (m := re.match(r"\s+(\w+) +\w", line))
        ]
    else:
        pieces = list(quoted_pieces(text))
    return [p for p in pieces if within(p.line, p.last_line)]


def _code_pieces(root: Node, within: LineFilter) -> Iterator[Piece]:
    pending = [(root, "", "", "")]  # each with the attribute, the role and the element that it stands in
    while pending:
        node, attribute, role, tag = pending.pop()
        kind = node.type
        if kind in UNREAD or (not node.named_child_count and kind != "shorthand_property_identifier"):
            continue
        first, last = first_line(node), last_line(node)
        if not within(first, last):
            continue
        children = node.named_children
        if kind in STRINGS:
            yield from _string(node, attribute, role, tag)
            children = [child for child in children if child.type == "template_substitution"]
        elif kind in ("jsx_element", "jsx_self_closing_element"):
            opening = node.child_by_field_name("open_tag") or node
            name = field_text(opening, "name")
            attribute, role, tag = "", role_of(name, role), html_tag(name, text_of(opening))
            yield from _jsx_text(children, role, tag)
        elif kind == "jsx_attribute":
            attribute = text_of(children[0]).replace("className", "class")
            if len(children) == 1 or children[1].type != "string":
                yield Piece(
                    "attribute", HOLE if children[1:] else "true", first, last, attribute, role, tag=tag
                )
        elif kind in FUNCTIONS:
            attribute = role = tag = ""
        elif kind == "expression_statement" and children[0].type == "string":
            continue
        elif kind in CALLS and re.search(LOGGER, field_text(node, "function")[-40:]):
            attribute = LOGGED
        elif field := _field(node):
            is_attribute = re.fullmatch(ATTRIBUTE_KEY, field.value)
            attribute = field.value.replace("className", "class") if is_attribute else attribute
            if not (is_attribute and "-" in attribute and children[-1].type == "string"):
                yield field
        pending += [(child, attribute, role, tag) for child in reversed(children)]


def _string(node: Node, attribute: str, role: str, tag: str) -> Iterator[Piece]:
    value, first = with_holes(string_value(node)), first_line(node)
    if is_markup(value):
        for piece in markup_pieces(value):
            yield piece._replace(line=piece.line + first - 1, last_line=piece.last_line + first - 1)
    elif words(value):
        is_attribute = attribute not in ("", LOGGED)
        value = squash(unescape_html(value) if is_attribute else value)
        yield Piece(
            "attribute" if is_attribute else "string", value, first, last_line(node), attribute, role, tag=tag
        )


def _jsx_text(children: list[Node], role: str, tag: str) -> Iterator[Piece]:
    """One piece for each run of text and expressions between tags."""
    runs: list[list[Node]] = [[]]
    for child in children:
        if child.type in ("jsx_text", "html_character_reference", "jsx_expression"):
            runs[-1].append(child)
        else:
            runs.append([])
    for run in runs:
        if not any(part.type == "jsx_text" for part in run):
            continue
        value, end = "", run[0].start_byte
        for part in run:
            value += " " * (part.start_byte > end)
            end = part.end_byte
            if part.type != "jsx_expression":
                value += text_of(part)
            else:
                value += " " if end - part.start_byte == 5 and text_of(part)[1:-1] in ('" "', "' '") else HOLE
        if words(value):
            yield Piece(
                "text",
                squash(unescape_html(value)),
                first_line(run[0]),
                last_line(run[-1]),
                role=role,
                tag=tag,
            )


def _field(node: Node) -> Piece | None:
    kind, line = node.type, first_line(node)
    if kind == "shorthand_property_identifier":
        return Piece("field", text_of(node), line, line)
    if kind == "pair":
        return Piece("field", field_text(node, "key").strip("'\""), line, line)
    if kind in ("keyword_argument", "property_signature", "public_field_definition"):
        return Piece("name", field_text(node, "name"), line, line)
    if kind not in ("assignment", "assignment_expression"):
        return None
    target = field_text(node, "left")
    if stored := re.search(r"""\[["']([\w-]+)["']\]$""", target):
        return Piece("field", stored[1], line, line)
    owner = node.parent and node.parent.parent and node.parent.parent.parent
    if owner and owner.type == "class_definition":
        is_schema = re.search(SCHEMA_CLASS, field_text(owner, "superclasses")) or field_text(node, "type")
        return Piece("field" if is_schema else "name", target, line, line)
    return Piece("name", target.rpartition(".")[2], line, line) if "." in target else None
