"""The changed ranges that a Guide's chapters hold, and the check that each is in exactly one."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence

from reviews.engine.change import Change, ChangedPath
from reviews.engine.passes.passages import neighbouring
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.walkthrough.schema import Anchor, ChangedRange, Chapter

# As in git: edits whose three lines of context would touch are one piece.
MAX_LINES_BETWEEN = 6

Ranges = dict[str, list[ChangedRange]]


def changed_ranges(change: Change, scope: ChangeScope) -> Ranges:
    """Every changed file has at least one."""
    return {path.path: list(_ranges_of(scope.by_path[path.path], path)) for path in change.paths}


def is_generated(file: FileScope) -> bool:
    return file.ignored or file.file_class in ("lockfile", "generated")


def misplaced(ranges: Sequence[ChangedRange], chapters: Sequence[Chapter]) -> dict[ChangedRange, list[int]]:
    """Each range that is not in exactly one chapter, with the numbers of those that hold it."""
    holders: dict[ChangedRange, list[int]] = {each: [] for each in ranges}
    for number, chapter in enumerate(chapters, 1):
        for anchor in chapter.anchors:
            holders[anchor].append(number)
    return {each: numbers for each, numbers in holders.items() if len(numbers) != 1}


def spans_of(chapters: Sequence[Chapter]) -> list[list[Anchor]]:
    """For each chapter, its ranges joined wherever no other chapter's lie between them."""
    in_file_order = sorted((anchor.file, anchor.line) for chapter in chapters for anchor in chapter.anchors)
    place = {start: number for number, start in enumerate(in_file_order)}

    def joined(chapter: Chapter) -> list[Anchor]:
        spans: list[Anchor] = []
        for before, each in zip([None, *chapter.anchors], chapter.anchors, strict=False):
            line = each.line
            if (
                before
                and before.file == each.file
                and place[each.file, line] == place[each.file, before.line] + 1
            ):
                line = spans.pop().line
            spans.append(Anchor(file=each.file, line=line, line_end=each.line_end))
        return spans

    return [joined(chapter) for chapter in chapters]


def still_reviewed(reviewed: Sequence[Chapter], chapters: Sequence[Chapter]) -> list[bool]:
    """For each new chapter, whether a person has reviewed all of it, however the chapters are now cut."""
    present = {anchor.key for chapter in chapters for anchor in chapter.anchors}
    intact = (keys for chapter in reviewed if (keys := {anchor.key for anchor in chapter.anchors}) <= present)
    seen = set[str]().union(*intact)
    return [all(anchor.key in seen for anchor in chapter.anchors) for chapter in chapters]


def _ranges_of(file: FileScope, path: ChangedPath) -> Iterator[ChangedRange]:
    identity = [file.path, file.old_path, path.old_mode, path.new_mode]
    if not file.hunks:
        key = _digest(identity, path.old_blob, path.new_blob)
        yield ChangedRange(file=file.path, line=0, line_end=0, key=key, additions=0, deletions=0)
    repeats: Counter[str] = Counter()
    for hunks in neighbouring(file.hunks, MAX_LINES_BETWEEN // 2):
        first, last = hunks[0].anchors[0], hunks[-1].anchors[-1]
        # With a line on each side, since the same edit in another place is another change.
        lines = file.new_lines[max(0, first - 2) : last + 1]
        text = _digest(identity, lines, [(hunk.removed, hunk.added) for hunk in hunks])
        repeats[text] += 1
        yield ChangedRange(
            file=file.path,
            line=first,
            line_end=last,
            key=_digest(text, repeats[text]),
            additions=sum(len(hunk.added) for hunk in hunks),
            deletions=sum(len(hunk.removed) for hunk in hunks),
        )


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
