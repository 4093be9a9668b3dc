"""Code as a model sees it: every line of the head carries its number, so that it can be cited."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reviews.engine.change import split_lines
from reviews.engine.limits import KB
from reviews.engine.passes.prompt_text import inline, size_of
from reviews.engine.redact import redact
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.wording import clip

WIDE_CONTEXT = 20
NARROW_CONTEXT = 3
WHOLE_FILE_LINES = 200  # with wide context, a changed file this short is shown whole
MAX_PASSAGE_BYTES = 16 * KB
MAX_UNCHANGED_LINE = 400  # a changed line is never shortened


class Passage(NamedTuple):
    file: str
    text: str
    lines: range  # the head's lines that it shows
    hunks: tuple[Hunk, ...] = ()  # those of which it shows a part

    @property
    def size(self) -> int:
        return size_of(self.text) + 2


class _Row(NamedTuple):
    text: str
    line: int = 0
    hunk: Hunk | None = None


def redacted_lines(text: str) -> list[str]:
    """A whole file at once, since a key that spans lines is not recognised from a part of it."""
    return split_lines(redact(text + "\n")) if text else [""]


def diff_passages(
    file: FileScope, context: int = WIDE_CONTEXT, size: int = MAX_PASSAGE_BYTES
) -> Iterator[Passage]:
    """The file's hunks with the code around them, in pieces of about `size` bytes at most."""
    old, new = redacted_lines(file.old_text), redacted_lines(file.new_text)[: len(file.new_lines)]
    if context >= WIDE_CONTEXT and len(new) <= WHOLE_FILE_LINES:
        context = len(new)
    for hunks in neighbouring(file.hunks, context):
        for rows in _pieces(_rows(hunks, old, new, context), size):
            numbers = [row.line for row in rows if row.line]
            lines = range(numbers[0], numbers[-1] + 1) if numbers else range(0)
            where = f", lines {lines[0]}-{lines[-1]} of {len(new)}" if lines else ""
            heading = f"### {inline(file.path)} ({file.status}{where})"
            shown = {id(row.hunk): row.hunk for row in rows if row.hunk}
            text = "\n".join([heading, *(row.text for row in rows)])
            yield Passage(file.path, text, lines, tuple(shown.values()))


def excerpt(path: str, lines: Sequence[str], wanted: range, why: str) -> Passage:
    """Unchanged code. `lines` are the whole file's, already redacted."""
    heading = f"### {inline(path)} (lines {wanted[0]}-{wanted[-1]} of {len(lines)}; {inline(why)})"
    return Passage(path, "\n".join([heading, *(row.text for row in _unchanged(lines, wanted))]), wanted)


def text_of(passages: Iterable[Passage]) -> str:
    return "\n\n".join(passage.text for passage in passages)


def hunk_label(path: str, hunk: Hunk) -> str:
    return str(CodeRef(file=path, line=hunk.anchors[0], line_end=hunk.anchors[-1]))


def _start(hunk: Hunk) -> int:
    """The first head line at or after the hunk."""
    return hunk.new_start + hunk.is_deletion


def neighbouring(hunks: Sequence[Hunk], context: int) -> list[list[Hunk]]:
    groups: list[list[Hunk]] = []
    end = 0
    for hunk in hunks:
        if not groups or _start(hunk) - end > 2 * context:
            groups.append([])
        groups[-1].append(hunk)
        end = _start(hunk) + len(hunk.added)
    return groups


def _rows(hunks: Sequence[Hunk], old: Sequence[str], new: Sequence[str], context: int) -> Iterator[_Row]:
    position = max(1, _start(hunks[0]) - context)
    for hunk in hunks:
        yield from _unchanged(new, range(position, _start(hunk)))
        for number, _ in hunk.removed_lines():
            yield _Row(f"-      | {old[number - 1]}", hunk=hunk)
        if hunk.is_deletion:
            yield _Row(
                f"  (to cite this removal, give line {' or '.join(map(str, hunk.anchors))})", hunk=hunk
            )
        for number, _ in hunk.added_lines():
            yield _Row(f"+ {number:>4} | {new[number - 1]}", number, hunk)
        position = _start(hunk) + len(hunk.added)
    yield from _unchanged(new, range(position, min(position + context, len(new) + 1)))


def _unchanged(lines: Sequence[str], wanted: range) -> Iterator[_Row]:
    return (_Row(f"  {n:>4} | {clip(lines[n - 1], MAX_UNCHANGED_LINE)}".rstrip(), n) for n in wanted)


def _pieces(rows: Iterable[_Row], size: int) -> list[list[_Row]]:
    pieces: list[list[_Row]] = []
    room = 0
    for row in rows:
        room -= size_of(row.text) + 1
        if room < 0:
            pieces.append([])
            room = size - size_of(row.text)
        pieces[-1].append(row)
    return pieces
