"""Facts that depend on one file's content alone are worked out once for each git blob."""

import marshal
from collections.abc import Callable, Iterable
from typing import TypeVar

from reviews.engine.change import Snapshot, decode
from reviews.engine.ports import FactStore

T = TypeVar("T")


def facts_per_blob(
    snapshot: Snapshot, store: FactStore, kind: str, paths: Iterable[str], extract: Callable[[str], T]
) -> dict[str, T]:
    """`extract(text)` for each readable path. Facts are plain tuples, lists, dicts, strings and numbers.

    Files with the same content share one object, so callers leave facts as they are.
    """
    files = snapshot.files
    blobs = {path: files[path] for path in paths}
    wanted = dict.fromkeys(blobs.values())
    facts = {blob: marshal.loads(data) for blob, data in store.get(kind, wanted).items()}
    unread = snapshot.repository.blobs(blob for blob in wanted if blob not in facts)
    if fresh := {blob: extract(decode(data)) for blob, data in unread}:
        store.put(kind, {blob: marshal.dumps(value) for blob, value in fresh.items()})
        facts |= fresh
    return {path: facts[blob] for path, blob in blobs.items() if blob in facts}
