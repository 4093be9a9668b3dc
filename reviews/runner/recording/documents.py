"""Whether a changed document can matter to a suite's tests."""

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import classify
from reviews.engine.paths import extension, folders_above
from reviews.runner.recording.reach import listing_of
from reviews.runner.recording.store import SuiteMap


def is_unread_document(suite: SuiteMap, path: str, snapshot: Snapshot) -> bool:
    """A test may check that a file exists, which is not recorded, so a removed one counts as read."""
    read = suite.summary.read
    if classify(path) != "docs" or path not in snapshot.files:
        return False
    if not read.isdisjoint((path, listing_of(suite, path), *folders_above(path))):
        return False
    # A tool that finds documents by a pattern, as for doctests, would find a new one too.
    return path in suite.summary.tree or all(extension(other) != extension(path) for other in read)
