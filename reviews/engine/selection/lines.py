"""The lines that a file lost and gained. Selection needs no more of a diff, and this spares running git."""

from collections import Counter

from reviews.engine.change import Change, ChangedPath

Lines = tuple[list[str], list[str]]


def edited_lines(change: Change, changed: ChangedPath) -> Lines:
    def compare() -> Lines:
        return _compare(change.base.text(changed.old_path) or "", change.head.text(changed.path) or "")

    return change.head.once(f"lines {changed.old_blob} {changed.new_blob}", compare)


def _compare(before: str, after: str) -> Lines:
    """Counted, since a line can stand many times. A comma that a new neighbour needs is no change."""
    old, new = (text.replace("\r", "").replace(",\n", "\n").split("\n") for text in (before, after))
    was, now = Counter(old), Counter(new)
    lost = [line for line, times in was.items() if times > now.get(line, 0)]
    return lost, [line for line, times in now.items() if times > was.get(line, 0)]
