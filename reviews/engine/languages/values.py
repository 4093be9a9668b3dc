"""The values that a source file can put before a test: text, attributes, strings and fields.

Code is read with its language's `queries/values.scm`. Without that, only its quoted strings are read.

- `@skip`: nothing in it reaches a test, as in an import or a comparison.
- `@string`: a string literal.
- `@field`, with its `@name`: a key of a result. `@member` is a name that may become such a key elsewhere.
- `@log`: a call that only writes to a log.
- `@element`, with its opening `@tag`: markup in code. It holds `@text`, and a `@hole` for each expression.
- `@attribute`, with its `@name`: an attribute of an element.
- `@function`: code that does not belong to the element or the attribute around it.
"""

import re
from collections.abc import Callable, Iterator
from html import unescape as unescape_html
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.languages.expectations.selectors import is_markup
from reviews.engine.languages.literals import HOLE, squash, string_value, with_holes, words
from reviews.engine.languages.markup.html import (
    LOGGED,
    SourceValue,
    html_tag,
    markup_values,
    quoted_values,
    role_of,
)
from reviews.engine.languages.queries import matches
from reviews.engine.languages.registry import grammar_of
from reviews.engine.languages.syntax import first_line, last_line, root_of, text_of
from reviews.engine.paths import extension

if TYPE_CHECKING:
    from tree_sitter import Node

MARKUP = {
    *("html", "htm", "vue", "svelte", "astro", "jinja", "jinja2", "j2", "njk", "twig", "hbs", "ejs", "erb"),
    *("liquid", "mustache", "tmpl", "gohtml", "heex", "cshtml", "txt", "xml", "mjml", "pug", "haml", "slim"),
    "razor",
}
UNPARSED_CODE = {"rb", "php", "java", "kt", "rs", "cs", "ex", "json", "yml", "yaml", "prisma"}
# Of several captures of one node, the first of these counts.
CAPTURES = ("skip", "string", "field", "member", "log", "element", "attribute", "function", "text", "hole")
ATTRIBUTE_KEY = r"class(?:Name)?|data-[\w-]+"

LineFilter = Callable[[int, int], bool]
KeyedString = tuple[tuple[str, ...], str, int, int]  # the keys that lead to it, its text, and its lines


class _Capture(NamedTuple):
    kind: str
    name: str  # the text of its @name or @tag


class _Context(NamedTuple):
    """What a node stands in."""

    node: "Node"
    attribute: str = ""
    role: str = ""
    tag: str = ""
    keys: tuple[str, ...] = ()


def is_readable(path: str) -> bool:
    return bool(grammar_of(path)) or extension(path) in MARKUP or extension(path) in UNPARSED_CODE


def read_values(path: str, text: str, within: LineFilter = lambda first, last: True) -> list[SourceValue]:
    """`within` is asked about a range of lines, and spares the parts of a file that are of no interest."""
    ending, root = extension(path), root_of(path, text)
    if root and (captured := _captures(path, root)):
        found = [value for each in _contexts(root, captured, within) for value in _values(each, captured)]
    elif ending in MARKUP:
        found = markup_values(text, single_braces=ending in ("svelte", "astro"))
    elif ending == "prisma":
        columns = (re.match(r"\s+(\w+) +\w", line) for line in text.split("\n"))
        found = [SourceValue("field", column[1], at, at) for at, column in enumerate(columns, 1) if column]
    else:
        found = list(quoted_values(text))
    return [value for value in found if within(value.line, value.last_line)]


def keyed_strings(path: str, text: str) -> list[KeyedString] | None:
    """The strings in the objects of a script. None if it cannot be parsed."""
    root = root_of(path, text)
    if not root or root.has_error:
        return None
    captured = _captures(path, root)
    keys = {node.start_byte for node, capture in captured.items() if capture.kind == "field"}
    return [
        (each.keys, string_value(each.node), first_line(each.node), last_line(each.node))
        for each in _contexts(root, captured, lambda first, last: True)
        if captured[each.node].kind == "string" and each.keys and each.node.start_byte not in keys
    ]


def _captures(path: str, root: "Node") -> "dict[Node, _Capture]":
    """In source order, each node before those inside it."""
    found = [
        (nodes[0], kind, match.get("name") or match.get("tag"))
        for match in matches(path, "values", root)
        for kind, nodes in match.items()
        if kind in CAPTURES
    ]
    found.sort(key=lambda each: (each[0].start_byte, -each[0].end_byte, CAPTURES.index(each[1])))
    captured: dict[Node, _Capture] = {}
    for node, kind, name in found:
        captured.setdefault(node, _Capture(kind, text_of(name[0]).strip("'\"") if name else ""))
    return captured


def _contexts(root: "Node", captured: "dict[Node, _Capture]", within: LineFilter) -> Iterator[_Context]:
    enclosing, skipped_to = [_Context(root)], 0
    for node, (kind, name) in captured.items():
        if node.start_byte < skipped_to:
            continue
        if kind == "skip" or not within(first_line(node), last_line(node)):
            skipped_to = node.end_byte
            continue
        while enclosing[1:] and enclosing[-1].node.end_byte <= node.start_byte:
            enclosing.pop()
        _, attribute, role, tag, keys = enclosing[-1]
        if kind == "element":
            element = "".join(re.findall(r"^<\s*([\w$.:-]+)", name))
            attribute, role, tag = "", role_of(element, role), html_tag(element, name)
        elif kind == "function":
            attribute = role = tag = ""
        elif kind == "log":
            attribute = LOGGED
        elif kind == "attribute" or re.fullmatch(ATTRIBUTE_KEY, name):
            attribute = name.replace("className", "class")
        enclosing.append(_Context(node, attribute, role, tag, (*keys, name) if kind == "field" else keys))
        yield enclosing[-1]


def _values(context: _Context, captured: "dict[Node, _Capture]") -> Iterator[SourceValue]:
    node, attribute, role, tag, _ = context
    (kind, name), first = captured[node], first_line(node)
    if kind == "string":
        yield from _string(context)
    elif kind == "element":
        yield from _element_text(context, captured)
    elif kind in ("attribute", "field", "member"):
        rest = node.named_children[1:]
        is_string = bool(rest) and captured.get(rest[-1]) == ("string", "")  # which gives its own value
        if kind == "attribute" and not is_string:
            value = HOLE if rest else "true"
            yield SourceValue("attribute", value, first, last_line(node), attribute, role, tag=tag)
        elif kind != "attribute" and not (is_string and name.startswith("data-")):
            yield SourceValue("field" if kind == "field" else "name", name, first, first)


def _string(context: _Context) -> Iterator[SourceValue]:
    node, attribute, role, tag, _ = context
    value, first = with_holes(string_value(node)), first_line(node)
    if is_markup(value):
        for found in markup_values(value):
            yield found._replace(line=found.line + first - 1, last_line=found.last_line + first - 1)
    elif words(value):
        is_attribute = attribute not in ("", LOGGED)
        value = squash(unescape_html(value) if is_attribute else value)
        yield SourceValue(
            "attribute" if is_attribute else "string", value, first, last_line(node), attribute, role, tag=tag
        )


def _element_text(context: _Context, captured: "dict[Node, _Capture]") -> Iterator[SourceValue]:
    """One value for each run of text and expressions between tags."""

    def is_content(node: "Node") -> bool:
        return node in captured and captured[node].kind in ("text", "hole")

    for run in (
        list(nodes) for has_text, nodes in groupby(context.node.named_children, is_content) if has_text
    ):
        value, end = "", run[0].start_byte
        for part in run:
            value += " " * (part.start_byte > end)
            end = part.end_byte
            if captured[part].kind == "text":
                value += text_of(part)
            else:
                value += " " if end - part.start_byte == 5 and text_of(part)[1:-1] in ('" "', "' '") else HOLE
        if words(value := squash(unescape_html(value))):
            first, last = first_line(run[0]), last_line(run[-1])
            yield SourceValue("text", value, first, last, role=context.role, tag=context.tag)
