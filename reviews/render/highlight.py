"""One line of code as HTML: its syntax in colour, and the words that an edit changed."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from itertools import accumulate, groupby
from operator import itemgetter
from posixpath import basename, splitext

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.lexers.special import TextLexer
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

MAX_HIGHLIGHTED_LENGTH = 240  # some lexers, and the comparison, are far from linear on a long line
MIN_SHARED = 0.5  # two lines that share less are different lines, not one line edited
TOKEN_CLASSES = (
    *((Comment, "c"), (String, "s"), (Keyword, "k"), (Name.Tag, "k"), (Number, "n")),
    *((Name.Function, "f"), (Name.Class, "f"), (Name.Decorator, "f"), (Name.Attribute, "f")),
)
WORD = re.compile(r"\w+|\s+|.")

Marks = tuple[range, ...]


def changed_words(old: str, new: str) -> tuple[Marks, Marks]:
    """The characters of each line that the other lacks. Nothing is marked in lines that share little."""
    if max(len(old), len(new)) > MAX_HIGHLIGHTED_LENGTH:
        return (), ()
    before, after = WORD.findall(old.lstrip()), WORD.findall(new.lstrip())
    old_at = list(accumulate(map(len, before), initial=len(old) - len(old.lstrip())))
    new_at = list(accumulate(map(len, after), initial=len(new) - len(new.lstrip())))
    edits = [
        (range(old_at[a], old_at[b]), range(new_at[c], new_at[d]))
        for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if kind != "equal"
    ]
    shared = len(old.lstrip()) - sum(len(gone) for gone, _ in edits)
    if shared < MIN_SHARED * max(len(old.lstrip()), len(new.lstrip())):
        return (), ()
    return tuple(gone for gone, _ in edits if gone), tuple(come for _, come in edits if come)


@lru_cache(maxsize=4096)  # code repeats many of its lines
def line_html(lexer: Lexer, text: str, marks: Marks = ()) -> str:
    """Each line is read by itself, because an excerpt may start in the middle of anything."""
    if len(text) > MAX_HIGHLIGHTED_LENGTH:
        return escape(text)
    colours = [""] * (len(text) + 1)
    for start, token, value in lexer.get_tokens_unprocessed(f"{text}\n"):
        colours[start : start + len(value)] = [_colour(token)] * len(value)
    for place in (place for mark in marks for place in mark):
        colours[place] = f"{colours[place]} w".lstrip()
    runs = groupby(zip(colours, text, strict=False), itemgetter(0))
    pieces = ((css, escape("".join(map(itemgetter(1), run)))) for css, run in runs)
    return "".join(f'<span class="{css}">{piece}</span>' if css else piece for css, piece in pieces)


def lexer_for(path: str) -> Lexer:
    name = basename(path)
    extension = splitext(name)[1]
    return _lexer_named(f"file{extension}" if extension else name)


@lru_cache(maxsize=256)
def _lexer_named(name: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_for_filename(name)
    except ClassNotFound:
        lexer = TextLexer()
    return lexer


@lru_cache(maxsize=256)
def _colour(token: _TokenType) -> str:
    return next((css for kind, css in TOKEN_CLASSES if is_token_subtype(token, kind)), "")
