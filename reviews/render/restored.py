"""Whether cited lines are as on the base again, by the diffs of two pushes."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from reviews.engine.schema import CodeRef
from reviews.render.excerpts import Line


class Edit(NamedTuple):
    """Changed lines that follow each other, and the unchanged line on each side."""

    lines: list[Line]
    around: list[Line]


def is_restored(
    before: Sequence[Line], now: Sequence[Line], ref: CodeRef, at_base: bool, same_base: bool
) -> bool:
    """`ref` is of the earlier push's head, or with `at_base` of its base. When in doubt, no."""

    def names(lines: Sequence[Line]) -> set[tuple[str, str, int]]:
        return {(line.sign, line.text.strip(), line.old if same_base else 0) for line in lines}

    span, edits = range(ref.line, (ref.line_end or ref.line) + 1), _edits(now)
    changed = names([line for edit in edits for line in edit.lines])
    if at_base:
        lost = [line for line in before if line.sign == "-" and line.old in span]
        return bool(lost) and changed.isdisjoint(names(lost))
    # A line that was only written another way still has an edit in its place.
    changed |= names([line for edit in edits for line in edit.around])
    cited = [edit for edit in _edits(before) if not ref.line or any(line.new in span for line in edit.lines)]
    return bool(cited) and all(changed.isdisjoint(names(edit.lines + edit.around)) for edit in cited)


def _edits(lines: Sequence[Line]) -> list[Edit]:
    by_place = {line.at: line for line in lines}
    runs = (list(run) for is_kept, run in groupby(lines, lambda line: line.sign == " ") if not is_kept)
    return [
        Edit(run, [by_place[at] for at in (run[0].at - 1, run[-1].at + 1) if at in by_place]) for run in runs
    ]
