"""A file's lines without their comments, and without their text, for patterns that should see only code."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.syntax import REMEMBERED_TREES, extension

MAX_LINE_CHARS = 1000  # patterns see no more of a line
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
IMPORT = re.compile(r"""\s*(?:import\b(?!\s*[.(])|from [\w.]+ import |\} from ["']|export .* from ["'])""")
NAME = re.compile(r"[A-Za-z_$][\w$]*+")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")


class Lines(NamedTuple):
    """Both lists count from line 1 at index 1."""

    plain: list[str]  # without comments
    code: list[str]  # and with blanks in place of each string's text


class Line(NamedTuple):
    number: int  # on its own side
    anchor: int  # the head line that may be cited for it
    plain: str
    code: str


def old_side(file: FileScope) -> Lines:
    return lines_of(file.old_path, file.old_text)


def new_side(file: FileScope) -> Lines:
    return lines_of(file.path, file.new_text)


def lines_of(path: str, text: str) -> Lines:
    return _read(STYLE_OF.get(extension(path), "slash"), text)


def added(file: FileScope, hunk: Hunk) -> Iterator[Line]:
    for number, text in hunk.added_lines():
        yield _alone(text, number, number) if _is_data(file) else _line(new_side(file), number, number)


def removed(file: FileScope, hunk: Hunk) -> Iterator[Line]:
    for index, (number, text) in enumerate(hunk.removed_lines()):
        anchor = hunk.anchors[-1 if hunk.is_deletion else min(index, len(hunk.anchors) - 1)]
        yield _alone(text, number, anchor) if _is_data(file) else _line(old_side(file), number, anchor)


def all_added(file: FileScope) -> Iterator[Line]:
    return (line for hunk in file.behavioural_hunks for line in added(file, hunk))


def all_removed(file: FileScope) -> Iterator[Line]:
    return (line for hunk in file.behavioural_hunks for line in removed(file, hunk))


def words_of(text: str) -> list[str]:
    """ "totalVATRate" and "total_vat_rate" both give total, vat and rate."""
    return " ".join(WORD.findall(text)).lower().split()


def _is_data(file: FileScope) -> bool:
    """No string or comment spans lines in JSON data, so a large catalogue need not be read whole."""
    return file.path.endswith(".json") and file.file_class != "config"


def _alone(text: str, number: int, anchor: int) -> Line:
    return _line(_read.__wrapped__("slash", text), 1, anchor)._replace(number=number)


def _line(lines: Lines, number: int, anchor: int) -> Line:
    return Line(number, anchor, lines.plain[number][:MAX_LINE_CHARS], lines.code[number][:MAX_LINE_CHARS])


@cache
def _pattern(style: str) -> re.Pattern[str]:
    comment, string = STYLES[style]
    return re.compile(f"({comment})|({string})", re.DOTALL)


@lru_cache(maxsize=REMEMBERED_TREES)
def _read(style: str, text: str) -> Lines:
    pieces = _pattern(style).split(text)
    plain, code = ["\n", pieces[0]], ["\n", pieces[0]]
    for comment, string, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        breaks = "\n" * (comment or "").count("\n")
        plain += (string or breaks, following)
        code += (_blank(string) if string else breaks, following)
    return Lines("".join(plain).split("\n"), "".join(code).split("\n"))


def _blank(string: str) -> str:
    blanks = "\n".join(" " * len(line) for line in string.split("\n"))
    is_quoted = len(string) > 1 and string[0] == string[-1] and string[0] in "'\"`"
    return string[0] + blanks[1:-1] + string[0] if is_quoted else blanks
