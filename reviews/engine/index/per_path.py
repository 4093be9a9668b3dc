"""Facts that depend on a file's path and content, kept as one record for a whole repository.

One record loads far quicker than a row for each of a thousand blobs.
"""

import marshal
from collections.abc import Callable
from typing import TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.ports import FactStore

T = TypeVar("T")
# Saving a repository's record costs about as much as working this many files out again.
FILES_WORTH_SAVING = 100


def facts_per_path(
    snapshot: Snapshot,
    store: FactStore,
    kind: str,
    files: dict[str, str],
    extract: Callable[[Snapshot], dict[str, T | None]],
) -> dict[str, T]:
    """`extract` gets a snapshot of the files that are new, and gives None for one that it could not read."""
    key = snapshot.repository.identity
    saved = store.get(kind, [key]).get(key)
    seen: dict[str, str] = {}
    facts: dict[str, T] = {}
    if saved:
        seen, facts = marshal.loads(saved)
    part = Snapshot(snapshot.repository, snapshot.commit)
    part.files = {path: blob for path, blob in files.items() if seen.get(path) != blob}
    fresh = extract(part)
    facts = {path: fact for path, fact in facts.items() if path in files and path not in part.files}
    facts |= {path: fact for path, fact in fresh.items() if fact is not None}
    if not saved or len(part.files) >= FILES_WORTH_SAVING:
        read = {path: blob for path, blob in files.items() if fresh.get(path, True) is not None}
        store.put(kind, {key: marshal.dumps((read, facts))})
    return dict(sorted(facts.items()))
