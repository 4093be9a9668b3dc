"""The diff component's markup, for every page and for the self-contained file.

There is one markup for both layouts. Each line is on the old or the new side, and an unchanged line is
written for both: the stylesheet sets the sides next to each other where there is room, and otherwise hides
the twin.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from reviews.engine.wording import count
from reviews.render.excerpts import Line
from reviews.render.highlight import Marks, changed_words, lexer_for, line_html
from reviews.render.text import one_line

MAX_PAIRED_LINES = 400  # a longer edit may be cut in two, and then its sides no longer line up
MAX_SKIPPED = 3
MAX_INDENT = 24
CLASSES = {"+": "new added", "-": "old removed", " ": "new"}
MISSED = '<span class="unrun" role="img" aria-label="Not executed" title="No test executed this"></span>'


def plain_gap(hidden: range) -> str:
    return f'<div class="gap"><span>{count(len(hidden), "line")}</span></div>'


@dataclass(frozen=True)
class DiffHtml:
    path: str
    cited: Container[int] = ()  # lines at the head
    gap: Callable[[range], str] = plain_gap  # stands for the places that are left out
    below: Callable[[Line], str] = lambda line: ""  # such as the line's notes
    missed: Container[int] = ()  # lines at the head that no test executed

    def of(self, lines: Sequence[Line], places: range) -> str:
        """`lines` in order, and a gap for every other part of `places`."""
        parts, position = [], places.start
        for _, numbered in groupby(
            enumerate(lines), lambda pair: (pair[1].at - pair[0], pair[1].sign == " ")
        ):
            block = [line for _, line in numbered]
            if position < block[0].at:
                parts.append(self.gap(range(position, block[0].at)))
            parts.append(f'<div class="pair">{"".join(self._block(block))}</div>')
            position = block[-1].at + 1
        if position < places.stop:
            parts.append(self.gap(range(position, places.stop)))
        return "\n".join(parts)

    def _block(self, block: Sequence[Line]) -> Iterator[str]:
        lexer = lexer_for(self.path)
        marks = _word_marks(block)
        for line in block:
            rest = line.text.lstrip(" \t")
            indent = line.text[: len(line.text) - len(rest)]
            shifted = tuple(range(m.start - len(indent), m.stop - len(indent)) for m in marks.get(line, ()))
            depth = min(len(indent.expandtabs(4)), MAX_INDENT) // 2
            code = f'<code class="i{depth}"><u>{indent}</u>{line_html(lexer, rest, shifted)}</code>'
            number = line.old if line.sign == "-" else line.new
            if line.sign == " ":
                yield f'<div class="ln old twin" aria-hidden="true"><i>{line.old}</i>{code}</div>'
            css = CLASSES[line.sign] + " cited" * (line.sign != "-" and number in self.cited)
            gutter = f"<i>{number}<b>{line.sign.strip()}</b></i>"
            if line.sign != "-" and number in self.missed:
                css, gutter = f"{css} missed", gutter.replace("<i>", f"<i>{MISSED}", 1)
            yield f'<div class="ln {css}" data-line="{number}">{gutter}{code}{self.below(line)}</div>'


def _word_marks(block: Sequence[Line]) -> dict[Line, Marks]:
    """Lines are compared in order. The longer side may skip a few, to find the line that was edited."""
    marks: dict[Line, Marks] = {}
    fewer, more = sorted(([line for line in block if line.sign == sign] for sign in "-+"), key=len)
    skipped = 0
    for place, line in enumerate(fewer):
        spare = min(len(more) - len(fewer) - skipped, MAX_SKIPPED)
        for skip, other in enumerate(more[place + skipped : place + skipped + spare + 1]):
            if any(found := changed_words(line.text, other.text)):
                marks[line], marks[other] = found
                skipped += skip
                break
    return marks


def first_lines(lines: Sequence[Line], most: int) -> Sequence[Line]:
    """At most this many, ending before an edit rather than between its old and its new lines."""
    start = stop = most
    if most < len(lines) and lines[most].sign != " ":
        while start and lines[start - 1].sign != " ":
            start -= 1
        while stop < len(lines) and lines[stop].sign != " ":
            stop += 1
        if stop - start <= MAX_PAIRED_LINES and lines[start].sign != lines[stop - 1].sign:
            return lines[:start]
    return lines[:most]


def caption_html(
    path: str, old_path: str, status: str, additions: int, deletions: int, missed: int = 0
) -> str:
    folder, slash, name = one_line(path).rpartition("/")
    moved = f"from {one_line(old_path)}" if old_path != path else ""
    word = moved or {"added": "new", "removed": "removed", "unchanged": "unchanged"}.get(status, "")
    return (
        f'<span class="path"><span>{escape(folder + slash)}</span><b>{escape(name)}</b></span>'
        + (f'<span class="chip">{escape(word)}</span>' if word else "")
        + (
            f'<span class="legend"><span class="unrun"></span>{missed:,} not executed</span>'
            if missed
            else ""
        )
        + size_html(additions, deletions)
    )


def size_html(additions: int, deletions: int) -> str:
    added = f'<span class="word good">+{additions:,}</span>' if additions else ""
    removed = f'<span class="word bad">−{deletions:,}</span>' if deletions else ""
    return f'<span class="size">{added}{removed}</span>' if added or removed else ""


def layout_class(additions: int, deletions: int) -> str:
    """A file that only gains or only loses lines would leave half of the page empty."""
    return "two-sided" if additions and deletions else ""
