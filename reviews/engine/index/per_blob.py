"""Facts that depend on one file's content alone are worked out once for each git blob."""

import marshal
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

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
    known = store.get(kind, wanted)
    unread = [blob for blob in wanted if blob not in known]
    if fresh := snapshot.repository.digests(unread, lambda data: _packed(extract(decode(data)))):
        store.put(kind, fresh)
    facts = {blob: marshal.loads(data) for blob, data in (known | fresh).items()}
    return {path: facts[blob] for path, blob in blobs.items() if blob in facts}


def _packed(fact: Any) -> bytes:
    return marshal.dumps(fact)
