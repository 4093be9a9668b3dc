"""Stored lines as a highlighted table."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from posixpath import basename
from typing import Any, NamedTuple

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype
from pygments.util import ClassNotFound

from reviews.engine.schema import CodeRef
from reviews.models import StoredFile
from reviews.render.excerpts import Line, excerpt
from reviews.services.run_page import RunPage

register = template.Library()

MAX_HIGHLIGHTED_LENGTH = 240  # some lexers are far from linear on a long line
TOKEN_CLASSES = ((Comment, "c"), (String, "s"), (Keyword, "k"), (Name.Tag, "k"), (Number, "n"))
ROW_CLASSES = {"+": "added", "-": "removed", " ": ""}


class Row(NamedTuple):
    line: Line
    css: str
    html: SafeString
    after_gap: bool


@register.inclusion_tag("code/excerpt.html")
def cited_lines(page: RunPage, ref: CodeRef) -> dict[str, Any]:
    file = page.cited_files.get(ref.file)
    rows = list(_rows(file.path, excerpt(_lines(file), ref), ref)) if file else []
    return {"ref": ref, "file": file, "rows": rows}


@register.inclusion_tag("code/lines.html")
def stored_lines(file: StoredFile) -> dict[str, Any]:
    return {"file": file, "rows": list(_rows(file.path, _lines(file)))}


def _lines(file: StoredFile) -> list[Line]:
    return [Line(*line) for line in file.lines]


def _rows(path: str, lines: Sequence[Line], ref: CodeRef | None = None) -> Iterator[Row]:
    lexer = _lexer(basename(path))
    cited = range(ref.line, (ref.line_end or ref.line) + 1) if ref else range(0)
    for before, line in zip([None, *lines], lines, strict=False):
        css = ROW_CLASSES[line.sign] + (" cited" if line.sign != "-" and line.new in cited else "")
        yield Row(line, css, _highlight(lexer, line.text), before is not None and line.new > before.new + 1)


@lru_cache(maxsize=256)
def _lexer(name: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_for_filename(name)
    except ClassNotFound:
        lexer = TextLexer()
    return lexer


def _highlight(lexer: Lexer, text: str) -> SafeString:
    if len(text) > MAX_HIGHLIGHTED_LENGTH:
        lexer = TextLexer()
    pieces = (
        (
            next((css for kind, css in TOKEN_CLASSES if is_token_subtype(token, kind)), ""),
            value.replace("\n", ""),
        )
        for _, token, value in lexer.get_tokens_unprocessed(f"{text}\n")
    )
    merged = ((css, "".join(value for _, value in run)) for css, run in groupby(pieces, itemgetter(0)))
    return format_html_join("", '<span class="{}">{}</span>', merged)
