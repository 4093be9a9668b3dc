"""Facts that depend on one commit alone are worked out once for each commit."""

import marshal
from collections.abc import Callable
from typing import TypeVar

from reviews.engine.change import Snapshot
from reviews.engine.cuts import cuts
from reviews.engine.index.graph import build_graph
from reviews.engine.ports import FactStore

T = TypeVar("T")


def facts_per_commit(snapshot: Snapshot, store: FactStore, kind: str, compute: Callable[[], T]) -> T:
    """`compute` gives plain data. It is not saved if a file was unread, or a limit cut the work short."""
    if saved := store.get(kind, [snapshot.commit]).get(snapshot.commit):
        facts: T = marshal.loads(saved)
        return facts
    facts, graph = compute(), build_graph(snapshot, store)
    if not (graph.unread or graph.unreadable_configs or cuts(snapshot)):
        store.put(kind, {snapshot.commit: marshal.dumps(facts)})  # type: ignore[arg-type]
    return facts
