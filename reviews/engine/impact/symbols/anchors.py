"""Where to cite what is no longer there."""

from reviews.engine.scope.records import Hunk


def anchor(hunk: Hunk, old_line: int) -> int:
    """The citable line that stands where a removed line stood."""
    return hunk.anchors[min(max(old_line - hunk.old_start, 0), len(hunk.anchors) - 1)]
