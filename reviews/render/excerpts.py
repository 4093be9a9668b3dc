"""A change's lines as a page shows them: the redacted diff, and the context of each citation."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from reviews.engine.change import Change, split_lines
from reviews.engine.redact import redact_key_blocks, redact_within_lines
from reviews.engine.schema import MAX_CITATION_LINES, CodeRef, QaReview
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.wording import clip
from reviews.render.text import printable

CONTEXT_LINES = 3
MAX_EXCERPT_LINES = 40
MAX_LINE_LENGTH = 1000
# Past these, only cited lines are kept, and a page reads the others from the repository.
MAX_LINES_PER_FILE = 2_000
MAX_LINES_PER_CHANGE = 50_000

HEAD_LINE = attrgetter("new")

Sign = Literal["+", "-", " "]


class Line(NamedTuple):
    sign: Sign
    old: int  # 0 for an added line
    new: int  # for a removed line, the head line that follows the gap
    text: str
    at: int  # its place among all the lines of the file's diff, from 0


class FileDiff(NamedTuple):
    path: str
    old_path: str
    status: str
    additions: int
    deletions: int
    note: str
    lines: list[Line]  # they end with the file's last line, so that a page knows what is left out


def citations(review: QaReview) -> Iterator[CodeRef]:
    for risk in review.risks:
        yield from risk.evidence
    for test in review.tests_at_risk:
        if test.test_line:
            yield CodeRef(file=test.path, line=test.test_line)
    refs = (
        *(test.evidence for test in review.tests_at_risk),
        *(gap.evidence for gap in review.test_gaps),
        *(claim.verifier.evidence for claim in review.claims()),
        *(claim.evidence for claim in review.dropped_by_verifier),
    )
    yield from filter(None, refs)


def file_diffs(change: Change, scope: ChangeScope, review: QaReview) -> Iterator[FileDiff]:
    cited: dict[str, list[CodeRef]] = {}
    for ref in citations(review):
        cited.setdefault(ref.file, []).append(ref)

    room = MAX_LINES_PER_CHANGE
    for file in scope.files:
        diff = _diff(file, cited.pop(file.path, []), min(room, MAX_LINES_PER_FILE))
        room = max(0, room - len(diff.lines))
        yield diff
    for path, text in change.head.texts(cited).items():
        lines = whole_file(unchanged_file(path, text))
        yield FileDiff(path, path, "unchanged", 0, 0, "", _kept(lines, _cited(lines, cited[path])))


def unchanged_file(path: str, text: str) -> FileScope:
    lines = tuple(split_lines(text))
    return FileScope(path, path, "modified", "source", new_lines=lines)


def whole_file(file: FileScope) -> list[Line]:
    """Every line of the head, with the removed lines in their places. Only `showable` makes them safe."""
    return [Line(*row, at) for at, row in enumerate(_rows(file))]


def near_changes(lines: Sequence[Line], span: CodeRef | None = None) -> list[Line]:
    """The changed lines with a little context; with a span, only the changes inside it."""
    # A removal at the end of a file stands one past its last line.
    inside = range(span.line, (span.line_end or span.line) + 2) if span else None
    changed = (line.at for line in lines if line.sign != " " and (inside is None or line.new in inside))
    near = {place for at in changed for place in range(at - CONTEXT_LINES, at + CONTEXT_LINES + 1)}
    return [line for line in lines if line.at in near]


def excerpt(lines: Sequence[Line], ref: CodeRef) -> list[Line]:
    """The cited lines, with what they replaced and a little context."""
    last = min(ref.line_end or ref.line, ref.line + MAX_CITATION_LINES)
    first = bisect_left(lines, ref.line - CONTEXT_LINES, key=HEAD_LINE)
    end = bisect_right(lines, last + CONTEXT_LINES, key=HEAD_LINE)
    # A long removal just above must not push the cited line itself out of view.
    at = bisect_right(lines, ref.line, key=HEAD_LINE) - 1
    if at < first or lines[at].sign == "-":
        at = first
    start = max(first, min(at - MAX_EXCERPT_LINES // 2, end - MAX_EXCERPT_LINES))
    return list(lines[start : min(end, start + MAX_EXCERPT_LINES)])


def showable(lines: Sequence[Line]) -> list[Line]:
    texts = redact_within_lines("\n".join(line.text for line in lines)).split("\n")
    return [
        line._replace(text=printable(clip(text, MAX_LINE_LENGTH)))
        for line, text in zip(lines, texts, strict=False)
    ]


def _diff(file: FileScope, refs: list[CodeRef], room: int) -> FileDiff:
    lines = whole_file(file) if refs or (room and file.hunks) else []
    kept = _kept(lines, [*near_changes(lines)[:room], *_cited(lines, refs)])
    note = "" if file.hunks else why_no_lines(file)
    return FileDiff(file.path, file.old_path, file.status, file.additions, file.deletions, note, kept)


def why_no_lines(file: FileScope) -> str:
    if file.unread:
        return f"This file was not read, {file.unread}."
    if file.kind == "submodule":
        return "A submodule."
    if file.file_class == "binary":
        return "A binary file."
    return "Only its permissions changed." if file.mode_changed else "No line changed."


def _rows(file: FileScope) -> Iterator[tuple[Sign, int, int, str]]:
    old, new = (redact_key_blocks(text).split("\n") for text in (file.old_text, file.new_text))
    old_at = new_at = 1
    for hunk in file.hunks:
        while new_at < hunk.new_start + (not hunk.added):
            yield " ", old_at, new_at, new[new_at - 1]
            old_at, new_at = old_at + 1, new_at + 1
        for _ in hunk.removed:
            yield "-", old_at, new_at, old[old_at - 1]
            old_at += 1
        for _ in hunk.added:
            yield "+", 0, new_at, new[new_at - 1]
            new_at += 1
    for offset, text in enumerate(new[new_at - 1 : len(file.new_lines)]):
        yield " ", old_at + offset, new_at + offset, text


def _cited(lines: Sequence[Line], refs: Iterable[CodeRef]) -> list[Line]:
    return [line for ref in refs for line in excerpt(lines, ref)]


def _kept(lines: Sequence[Line], wanted: Iterable[Line]) -> list[Line]:
    return showable(sorted({*wanted, *lines[-1:]}, key=lambda line: line.at))
