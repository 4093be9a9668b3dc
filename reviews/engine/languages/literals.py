"""The value of a string in source code, with a mark for each part that is filled in at run time."""

import json
import re
from typing import TYPE_CHECKING

from reviews.engine.languages.syntax import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

HOLE = "\0"
WORD = re.compile(r"[^\W_]+")
STRINGS = ("string", "template_string", "concatenated_string")
PLACEHOLDER = r"%(?:\(\w+\))?[sdr](?![a-z])|\{\{[^{}]*\}\}|%?\{[\w.:!]*\}"
ESCAPE = r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([\s\S]))"
QUOTED = r"""(["'`])(?<!\\.)((?:\\.|(?!\1)[^\\\n])*+)\1"""


def string_value(node: "Node") -> str:
    if node.type == "concatenated_string":
        return "".join(string_value(part) for part in node.named_children if part.type == "string")
    parts = []
    raw = False
    for child in node.named_children:
        if child.type == "string_start":
            raw = "r" in text_of(child).lower()
        elif child.type in ("interpolation", "template_substitution"):
            parts.append(HOLE + "\n" * (child.end_point[0] - child.start_point[0]))
        elif child.type != "string_end":
            parts.append(text_of(child) if raw else unescape(text_of(child)))
    return "".join(parts)


def quoted(text: str) -> str:
    """As a string in source code."""
    return json.dumps(text, ensure_ascii=False)


def unescape(text: str) -> str:
    """An escaped line break becomes a space, so that the value keeps the lines of its source."""
    return re.sub(ESCAPE, _unescaped, text) if "\\" in text else text


def _unescaped(match: re.Match[str]) -> str:
    if code := match[1] or match[2]:
        return "\ufffd" if 0xD800 <= int(code, 16) <= 0xDFFF else chr(int(code, 16))
    return " " if match[3] in "nrt" else match[3]


def with_holes(text: str) -> str:
    return re.sub(PLACEHOLDER, HOLE, text) if "%" in text or "{" in text else text


def squash(text: str) -> str:
    return " ".join(text.split())


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())
