"""Where a limit stopped the work on a commit, so that the result can say so."""

from reviews.engine.change import Snapshot


def cuts(snapshot: Snapshot) -> set[str]:
    """Sentences for the reader. Whoever stops at a limit adds one."""
    return snapshot.once("cuts", set)
