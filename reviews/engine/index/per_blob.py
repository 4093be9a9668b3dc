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


def read_each(
    snapshot: Snapshot,
    store: FactStore,
    paths: Iterable[str],
    reader_of: Callable[[str], Callable[[str], T] | None],
) -> dict[str, T | None]:
    """Facts are cached under their reader's name. None for a file that has a reader but cannot be read."""
    groups: dict[Callable[[str], T], list[str]] = {}
    for path in paths:
        if path in snapshot.files and (reader := reader_of(path)):
            groups.setdefault(reader, []).append(path)
    facts: dict[str, T | None] = {}
    for reader, group in groups.items():
        kind = f"{reader.__module__}.{reader.__name__}".removeprefix("reviews.engine.languages.")
        facts |= dict.fromkeys(group) | facts_per_blob(snapshot, store, kind, group, reader)
    return facts


def _packed(fact: Any) -> bytes:
    return marshal.dumps(fact)
