"""Writes a report's untrusted strings: redacted, shortened to fit, escaped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar
from urllib.parse import quote

from reviews.engine.redact import redact
from reviews.engine.schema import CodeRef
from reviews.engine.wording import clip
from reviews.render import escape
from reviews.render.text import one_line

MAX_MARKDOWN_BYTES = 60_000  # GitHub takes 65,535; the rest is room to mark a comment out of date
TEXT_LENGTHS = (1000, 300, 100, 30)

REDACTED_LENGTH = 6000  # far enough past any cut that no secret is halved before it is hidden

T = TypeVar("T")


@dataclass(frozen=True)
class Formatter:
    """The default one has no limits and makes no links."""

    length: int | None = None  # of one string; when set, lists are budgeted too
    files_url: str = ""  # ends in blob/<head>
    run_url: str = ""
    site: str = ""  # where the change can be tried, with no slash at its end

    def prose(self, text: str, in_table: bool = False) -> str:
        return escape.prose(self._short(text), in_table)

    def plain(self, text: str) -> str:
        return escape.plain(self._short(text))

    def code(self, text: str, in_table: bool = False) -> str:
        return escape.code(self._short(text), in_table)

    def place(self, ref: CodeRef, in_table: bool = False) -> str:
        label = self.code(str(ref), in_table)
        if not self.files_url or not ref.line:
            return label
        lines = f"L{ref.line}" + (f"-L{ref.line_end}" if ref.line_end and ref.line_end != ref.line else "")
        return f"[{label}]({self.files_url}/{quote(ref.file, errors='replace')}#{lines})"

    def keeps(self, text: str) -> bool:
        """Whether the text is written as it is."""
        return self._short(text) == text

    def some(self, items: Sequence[T], most: int) -> Sequence[T]:
        return items[:most] if self.length else items

    def rest(self, items: Sequence[object], most: int) -> str:
        """The line that stands for what `some` left out."""
        hidden = len(items) - len(self.some(items, most))
        where = f"[the run]({self.run_url})" if self.run_url else "the run"
        return f"And {hidden:,} more in {where}." if hidden else ""

    def _short(self, text: str) -> str:
        if not self.length:
            return redact(one_line(text))
        return clip(_redacted(text[:REDACTED_LENGTH]), self.length)


@lru_cache(1024)  # a report that does not fit is written again
def _redacted(text: str) -> str:
    return redact(one_line(text))


def fit_to_limit(
    write: Callable[[Formatter], str], files_url: str = "", run_url: str = "", site: str = ""
) -> str:
    """Shortens the strings until the whole fits, so that no table, fold or marker is ever cut in half."""
    text = write(Formatter(TEXT_LENGTHS[0], files_url, run_url, site))
    for length in TEXT_LENGTHS[1:]:
        if len(text.encode()) <= MAX_MARKDOWN_BYTES:
            break
        text = (
            write(Formatter(length, "", run_url))
            + "\n\n<sub>Long texts were cut to fit GitHub's limit.</sub>"
        )
    return text


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines if line)


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def fold(summary: str, *parts: str) -> str:
    body = blocks(*parts)
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>" if body else ""
