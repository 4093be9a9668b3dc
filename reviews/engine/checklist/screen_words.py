"""The English words that a piece of a template or of code puts on the screen."""

import re
from collections.abc import Iterable

from reviews.engine.languages.literals import HOLE, QUOTED, squash, unescape, with_holes
from reviews.engine.languages.markup.elements import Piece, markup_elements
from reviews.engine.signals.code_lines import words_of
from reviews.engine.stale_tests.translations import Translations

UNKNOWN = "…"
DEFAULT_TEXT = re.compile(rf"\bdefault(?:Value|Message|s)\s*[:=]\s*{QUOTED}")
TRANSLATED = re.compile(
    r"(?<![\w$])(?:\$?t|_{1,2}l?|\w*gettext\w*|trans(?:late)?|msg|formatMessage)(?:\.rich)?"
    rf"(?:\s*\(\s*(?:msg|\{{\s*id:\s*)?|\s*)(?:{QUOTED}|(\w+(?:\.\w+)+))"
)
LAST_STRING = re.compile(rf"(?:^\{{*|[:?]|\|\||\belse)\s*{QUOTED}\s*\}}*$")
SILENT = re.compile(
    r"\{[/#:]|\{%-?\s*(?:end\w+|if|elif|else|for|empty|with|set|block\w*|trans|plural|include|load|csrf_token)\b"
)
KEY = re.compile(r"[a-z]\w*(?:[.:-]\w+)*|\w+(?:[._]\w+)+")


class ScreenWords:
    def __init__(self, translations: Translations) -> None:
        self._translations = translations

    def of_pieces(self, pieces: Iterable[Piece]) -> str:
        return tidy("".join(self.of_piece(piece) for piece in pieces))

    def of_template(self, text: str) -> str:
        """Of a few words that stand in no element, such as a mail's subject."""
        elements = markup_elements(f"<p>{text[:2000]}</p>")
        return self.of_pieces(piece for each in elements[:1] for piece in each.content if piece[0] != "child")

    def of_piece(self, piece: Piece) -> str:
        kind, value = piece
        if kind == "text":
            return value
        is_silent = SILENT.match(value) or not re.search(r"\w", value)
        return self.of_code(value) or (" " if is_silent else UNKNOWN)

    def of_code(self, code: str) -> str:
        """Of a choice between texts, the last: that is the one shown at rest, as in `busy ? a : b`."""
        if defaults := DEFAULT_TEXT.findall(code):
            return tidy(unescape(defaults[-1][1]))
        if calls := TRANSLATED.findall(code):
            return self.of_key(calls[-1][1] or calls[-1][2])
        found = None if code.startswith("{%") else LAST_STRING.search(code)
        return tidy(unescape(found[2])) if found else ""

    def of_key(self, key: str) -> str:
        """With gettext, the key is the text."""
        if not KEY.fullmatch(key):
            return tidy(unescape(key))
        key = key.rpartition(":")[2]
        group, _, last = key.rpartition(".")
        for name in dict.fromkeys((key, last, "-".join(words_of(last)))):
            if found := self._translations.named(name):
                best = next((each for each in found if each.key.startswith(group[:5])), found[0])
                return tidy(best.value)
        return key if key.isalpha() and key.islower() else ""


def tidy(text: str) -> str:
    """On one line, with a mark for each part that is filled in later."""
    text = with_holes(re.sub(r"\$\{[^{}]*\}", HOLE, text[:2000])).replace(HOLE, UNKNOWN)
    return squash("".join(letter if letter.isprintable() else " " for letter in text))


def is_wording(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", text)) and not re.search(r"[{}<>=]|\w_\w", text)
