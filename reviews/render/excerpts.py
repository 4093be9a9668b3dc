"""A change's lines as a page shows them: the redacted diff, and the context of each citation."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent
from typing import Literal, NamedTuple

from reviews.engine.change import Change, split_lines
from reviews.engine.limits import MAX_CITATION_LINES
from reviews.engine.redact import redact
from reviews.engine.schema import CodeRef, QaReview
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.wording import clip, count
from reviews.render.text import printable

CONTEXT_LINES = 3
MAX_EXCERPT_LINES = 40
MAX_LINE_LENGTH = 1000
# Past these, only cited lines are kept.
MAX_LINES_PER_FILE = 2_000
MAX_LINES_PER_CHANGE = 50_000


class Line(NamedTuple):
    sign: Literal["+", "-", " "]
    old: int  # 0 for an added line
    new: int  # for a removed line, the head line that follows the gap
    text: str


class FileDiff(NamedTuple):
    path: str
    old_path: str
    status: str
    additions: int
    deletions: int
    note: str
    lines: list[Line]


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
        lines = [
            Line(" ", number, number, line) for number, line in enumerate(_redacted(split_lines(text)), 1)
        ]
        yield FileDiff(path, path, "unchanged", 0, 0, "", _shown(lines, _cited(lines, cited[path])))


def excerpt(lines: Sequence[Line], ref: CodeRef) -> list[Line]:
    """The cited lines, with what they replaced and a little context, less the indent that they share."""
    window = [lines[index] for index in _window(lines, ref)]
    texts = dedent("\n".join(line.text for line in window)).split("\n")
    return [line._replace(text=text) for line, text in zip(window, texts, strict=False)]


def _diff(file: FileScope, refs: list[CodeRef], room: int) -> FileDiff:
    lines = list(_whole_file(file)) if refs or (room and file.hunks) else []
    changed = (index for index, line in enumerate(lines) if line.sign != " ")
    near = {i for index in changed for i in range(index - CONTEXT_LINES, index + CONTEXT_LINES + 1)}
    kept = _shown(lines, {*[i for i in range(len(lines)) if i in near][:room], *_cited(lines, refs)})
    left_out = file.additions + file.deletions - sum(line.sign != " " for line in kept)
    note = f"{count(left_out, 'changed line')} not stored." if left_out else "" if kept else _why_empty(file)
    return FileDiff(file.path, file.old_path, file.status, file.additions, file.deletions, note, kept)


def _why_empty(file: FileScope) -> str:
    if file.uncovered:
        return "This file could not be read."
    if file.kind == "submodule":
        return "A submodule."
    return "A binary file." if file.file_class == "binary" else "No line changed."


def _whole_file(file: FileScope) -> Iterator[Line]:
    old, new = _redacted(file.old_lines), _redacted(file.new_lines)
    old_at = new_at = 1
    for hunk in file.hunks:
        while new_at < hunk.new_start + (not hunk.added):
            yield Line(" ", old_at, new_at, new[new_at - 1])
            old_at, new_at = old_at + 1, new_at + 1
        for _ in hunk.removed:
            yield Line("-", old_at, new_at, old[old_at - 1])
            old_at += 1
        for _ in hunk.added:
            yield Line("+", 0, new_at, new[new_at - 1])
            new_at += 1
    for offset, text in enumerate(new[new_at - 1 :]):
        yield Line(" ", old_at + offset, new_at + offset, text)


def _redacted(lines: Sequence[str]) -> list[str]:
    """The whole file at once, since a key block spans lines."""
    return redact("\n".join(lines)).split("\n") if lines else []


def _cited(lines: Sequence[Line], refs: Iterable[CodeRef]) -> set[int]:
    return {index for ref in refs for index in _window(lines, ref)}


def _window(lines: Sequence[Line], ref: CodeRef) -> list[int]:
    last = min(ref.line_end or ref.line, ref.line + MAX_CITATION_LINES)
    near = [i for i, line in enumerate(lines) if ref.line - CONTEXT_LINES <= line.new <= last + CONTEXT_LINES]
    # A long removal just above must not push the cited line itself out of view.
    at = next((n for n, i in enumerate(near) if lines[i].sign != "-" and lines[i].new >= ref.line), 0)
    start = max(0, min(at - MAX_EXCERPT_LINES // 2, len(near) - MAX_EXCERPT_LINES))
    return near[start : start + MAX_EXCERPT_LINES]


def _shown(lines: Sequence[Line], indexes: set[int]) -> list[Line]:
    return [lines[i]._replace(text=printable(clip(lines[i].text, MAX_LINE_LENGTH))) for i in sorted(indexes)]
