"""Facts that depend on a file's path and content, where every run needs those of thousands of files."""

import marshal
from collections.abc import Callable, Iterable
from typing import TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.ports import FactStore

T = TypeVar("T")
FILES_WORTH_SAVING = 100  # saving all costs about as much as working this many files out again


def facts_per_path(
    snapshot: Snapshot,
    store: FactStore,
    kind: str,
    paths: Iterable[str],
    compute: Callable[[list[str]], dict[str, T]],
) -> dict[str, T]:
    """A repository has one saved set, of any commit. `compute` gives plain data for the paths that differ.

    A path that it leaves out is asked about again in the next run.
    """
    key, files = snapshot.repository.identity, snapshot.files
    saved = store.get(kind, [key]).get(key)
    old: dict[str, tuple[str, T]] = marshal.loads(saved) if saved else {}
    known = {path: each if (each := old.get(path)) and each[0] == files[path] else None for path in paths}
    fresh = compute([path for path, each in known.items() if not each])
    known |= {path: (files[path], fact) for path, fact in fresh.items()}
    found = {path: each for path, each in known.items() if each}
    if is_worth_saving(snapshot, bool(saved), len(fresh)):
        store.put(kind, {key: marshal.dumps(found)})
    return {path: fact for path, (_, fact) in found.items()}


def is_worth_saving(snapshot: Snapshot, has_saved: bool, stale: int) -> bool:
    """The next run is likelier to be near this head than near its base."""
    return not has_saved or (snapshot.is_head and stale >= min(FILES_WORTH_SAVING, len(snapshot.files)))
