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
    """`extract(text)` for each readable path. Facts are plain tuples, lists, dicts, strings and numbers."""
    blobs = {path: snapshot.files[path] for path in paths}
    wanted = set(blobs.values())
    known = store.get(kind, wanted)
    unread = snapshot.repository.blobs(wanted.difference(known))
    if fresh := {blob: marshal.dumps(extract(decode(data))) for blob, data in unread}:
        store.put(kind, fresh)
    known |= fresh
    return {path: marshal.loads(known[blob]) for path, blob in blobs.items() if blob in known}
