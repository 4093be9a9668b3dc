"""Tells comments and strings from code by patterns, so that it works on any file, parsed or not."""

import re
from functools import cache
from typing import NamedTuple

from reviews.engine.paths import extension

# Comments that a compiler, a bundler, a test runner or a migration tool acts on.
DIRECTIVE = re.compile(
    r"^#!|^#.{0,40}coding[:=]|@jsx|@(?:jest|vitest)-environment|webpack[A-Z]\w+:|@vite-ignore|__PURE__"
    r"|pragma: no|(?:istanbul|[cv]8) ignore|^//(?:go:|export | ?\+build)|^/\*[!+]|^#\s*(?:syntax|escape)="
    r"|frozen_string_literal|^--\s*(?:\+|migrate:|name:)|^<!--\s*(?:\[if|#)|^# ///|^#\s*cython:"
)
QUOTED = r""""(?:[^"\\\n]|\\.)*+"?|(?<![^\W\dfrbuFRBU])'(?:[^'\\\n]|\\.)*+'?"""
BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
# For each family of languages: its comments, and its strings.
STYLES = {
    "slash": (rf"(?<![:\\])//[^\n]*|(?<!\\){BLOCK_COMMENT}", rf"`(?:[^`\\]|\\.)*+`?|{QUOTED}"),
    "hash": (r"(?<!\S)#[^\n]*", QUOTED),
    "python": (r"#[^\n]*", rf"\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|{QUOTED}"),
    "sql": (rf"--[^\n]*|{BLOCK_COMMENT}", r"'[^']*+'?"),
    "markup": (r"<!--.*?(?:-->|\Z)|\{#[^\n]*", r"(?<=>)[^<>{}]++(?=<)"),
}
STYLE_OF = {
    **dict.fromkeys(("yml", "yaml", "toml", "rb", "sh", "ini", "cfg", "env", "example", "txt", "po"), "hash"),
    **dict.fromkeys(("html", "htm", "xml", "jinja", "j2"), "markup"),
    "py": "python",
    "sql": "sql",
}


class MaskedLines(NamedTuple):
    """Both lists count from line 1 at index 1."""

    plain: list[str]  # without comments
    code: list[str]  # and with blanks in place of each string's text


def is_directive(comment: str) -> bool:
    return bool(DIRECTIVE.search(comment))


def lines_of(path: str, text: str) -> MaskedLines:
    pieces = _pattern(STYLE_OF.get(extension(path), "slash")).split(text)
    plain, code = ["\n", pieces[0]], ["\n", pieces[0]]
    for comment, string, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        breaks = "" if string else "\n" * comment.count("\n")
        plain += (string or breaks, following)
        code += (_blank(string) if string else breaks, following)
    return MaskedLines("".join(plain).split("\n"), "".join(code).split("\n"))


@cache
def _pattern(style: str) -> re.Pattern[str]:
    comment, string = STYLES[style]
    return re.compile(f"({comment})|({string})", re.DOTALL)


def _blank(string: str) -> str:
    blanks = re.sub(".", " ", string) if "\n" in string else " " * len(string)
    is_quoted = len(string) > 1 and string[0] == string[-1] and string[0] in "'\"`"
    return string[0] + blanks[1:-1] + string[0] if is_quoted else blanks
