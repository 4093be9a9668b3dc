"""Turns untrusted text into GitHub Markdown that shows as text: no markup, link, image or mention."""

import re
from collections.abc import Iterable, Sequence
from posixpath import splitext

from reviews.render.text import one_line

ZERO_WIDTH_SPACE = "\u200b"
MARKUP = re.compile(r"[\\`*\[\]<>&|~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]|(?<=\d)[.)](?= |$)")
# GitHub finds mentions, references, addresses and emoji after it has read the Markdown, so a backslash
# does not stop it. An invisible character in the middle does.
AUTOLINK_GAP = re.compile(
    r"(?<=@)(?=\S)|(?<=#)(?=\d)|(?<=gh-)(?=\d)|(?<=:)(?=//|[\w+-]{1,40}:)|(?<=www)(?=\.)", re.IGNORECASE
)
CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
# In what the functions here have written: a block of code, a span of it, a word, or any other escape.
WRITTEN = re.compile(
    r"^(?P<block>`{3,})[^`\n]*\n(?s:.*?)^(?P=block)$|(?P<span>`+)(?!`).*?(?<!`)(?P=span)(?!`)"
    rf"|(?P<word>(?:[\w@.:/+%?=,{ZERO_WIDTH_SPACE}-]|\\[#$&_~.:=+-])+)|\\.",
    re.MULTILINE,
)


def plain(text: str) -> str:
    """One line in which every character shows as itself. Safe in a table cell too."""
    return _escape(one_line(text).strip())


def prose(text: str, in_table: bool = False) -> str:
    """As `plain`, but `words in backticks` show as code."""
    pieces = CODE_SPAN.split(one_line(text).strip())
    return "".join(code(piece, in_table) if odd % 2 else _escape(piece) for odd, piece in enumerate(pieces))


def code(text: str, in_table: bool = False) -> str:
    text = one_line(text)
    if not text.strip():
        return text
    fence = _fence(text)
    padding = " " if text[0] in "` " or text[-1] in "` " else ""
    return fence + padding + (text.replace("|", "\\|") if in_table else text) + padding + fence


def fenced(text: str, path: str = "") -> str:
    fence, language = _fence(text).ljust(3, "`"), splitext(path)[1][1:]
    # GitHub offers a block marked "suggestion" as a change to commit.
    return f"{fence}{language if language.isalnum() and len(language) < 8 else 'text'}\n{text}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already: from `plain`, or from `prose` and `code` with `in_table`."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def for_export(markdown: str) -> str:
    """For a file, where an unseen character would spoil a search or a copied address.

    Each word that holds one is set as code instead, so it is still only text if somebody posts the file.
    """

    def as_code(found: re.Match[str]) -> str:
        if ZERO_WIDTH_SPACE not in (found["word"] or ""):
            return found[0]
        word = found["word"].replace(ZERO_WIDTH_SPACE, "").replace("\\", "")
        kept = word.rstrip(".,?") or word
        # Two spans that touch would be read as one.
        before = " " * markdown.endswith("`", 0, found.start())
        after = word[len(kept) :] or " " * markdown.startswith("`", found.end())
        return before + code(kept) + after

    return WRITTEN.sub(as_code, markdown)


def _fence(text: str) -> str:
    return "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)


def _escape(text: str) -> str:
    text = AUTOLINK_GAP.sub(ZERO_WIDTH_SPACE, text)
    if text.count("$") > 1:  # a pair would be typeset as mathematics
        text = text.replace("$", ZERO_WIDTH_SPACE + "$")
    return MARKUP.sub(r"\\\g<0>", text)
