"""The elements of a template, each with its attributes and content, for telling what a page offers."""

import re
from html import unescape
from typing import Literal, NamedTuple

from reviews.engine.languages.markup.html import (
    ATTRIBUTE,
    BRACED_CODE,
    COMMENT,
    MAX_DEPTH,
    PADDING,
    SCRIPT,
    TAG,
    TEMPLATE_CODE,
    VOID_TAGS,
)
from reviews.engine.line_numbers import line_finder

CODE = "\3"  # starts a masked piece of code
Piece = tuple[Literal["text", "code", "child"], str]  # a child is given by its index
# These end where the next of their kind starts.
NEED_NO_END = ("li", "option", "p", "td", "th", "tr")


class Element(NamedTuple):
    name: str
    line: int
    tag_end: int  # the last line of its opening tag
    last_line: int
    parent: int  # its index, or -1
    slot: str  # the attribute of its parent in which it stands, if any
    attributes: dict[str, list[Piece]]
    content: list[Piece]


def markup_elements(source: str, single_braces: bool = False) -> list[Element]:
    """In source order."""
    line_at = line_finder(source)
    text = re.sub(f"[{PADDING}{CODE}]", " ", source)
    text = re.sub(f"{COMMENT}|{SCRIPT}", lambda found: " " * len(found[0]), text, flags=re.MULTILINE)
    code = BRACED_CODE if single_braces else TEMPLATE_CODE
    text = re.sub(code, lambda found: CODE.ljust(len(found[0]), PADDING), text)

    def pieces(start: int, end: int) -> list[Piece]:
        return [
            ("code", source[start + part.start() : start + part.end()])
            if part[0][0] == CODE
            else ("text", unescape(part[0]))
            for part in re.finditer(f"{CODE}{PADDING}*|[^{CODE}]+", text[start:end])
        ]

    def attributes(tag: re.Match[str]) -> dict[str, list[Piece]]:
        read: dict[str, list[Piece]] = {}
        for found in re.finditer(ATTRIBUTE, tag[3]):
            group = next((number for number in (2, 3, 4) if found[number]), 0)
            value = pieces(*(tag.start(3) + at for at in found.span(group))) if group else []
            is_bound = group and found[1].startswith(":")
            read[found[1].lstrip(":")] = [("code", found[group])] if is_bound else value
        return read

    elements: list[Element] = []
    opened: list[int] = []
    position = 0

    def close(depth: int, offset: int) -> None:
        for index in opened[depth:]:
            elements[index] = elements[index]._replace(last_line=line_at(offset))
        del opened[depth:]

    for tag in re.finditer(TAG, text):
        if opened:
            elements[opened[-1]].content.extend(pieces(position, tag.start()))
        position, names = tag.end(), [elements[index].name for index in opened]
        if tag[1]:
            if tag[2] in names:
                close(len(names) - 1 - names[::-1].index(tag[2]), tag.start())
            continue
        if tag[2] in NEED_NO_END and names[-1:] == [tag[2]]:
            close(len(names) - 1, tag.start())
        parent, end = opened[-1] if opened else -1, line_at(tag.end() - 1)
        if opened:
            elements[parent].content.append(("child", str(len(elements))))
        if tag[2] not in VOID_TAGS and not tag[3].endswith("/") and len(opened) < MAX_DEPTH:
            opened.append(len(elements))
        elements.append(Element(tag[2], line_at(tag.start()), end, end, parent, "", attributes(tag), []))
    close(0, max(len(text) - 1, 0))
    return elements
