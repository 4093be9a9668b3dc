"""What people have said of each item: the mark that stands, and all that went before it."""

from collections.abc import Sequence
from typing import TypeVar

from reviews.engine.evidence import Evidence, ItemNote, RemovedItem, Tick
from reviews.engine.schema import Mark, TestAtRisk, TestToRun

Item = TypeVar("Item", TestToRun, TestAtRisk)


class Marks:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.standing: dict[str, Tick] = {}
        self.history: dict[str, list[Mark]] = {}
        for entry in evidence:
            if isinstance(entry, ItemNote) or (isinstance(entry, Tick) and entry.source == "manual"):
                self._add(entry)
            elif isinstance(entry, RemovedItem):
                self.standing.pop(entry.key, None)
                self.history.pop(entry.key, None)

    def _add(self, entry: Tick | ItemNote) -> None:
        result = (entry.result or "undone") if isinstance(entry, Tick) else "note"
        mark = Mark(result=result, by=entry.by, at=entry.at, commit=entry.commit, note=entry.note or None)
        history = self.history.setdefault(entry.key, [])
        if history[-1:] != [mark]:
            history.append(mark)

        last = self.standing.get(entry.key)
        if isinstance(entry, ItemNote):
            if last and last.by == entry.by:
                self.standing[entry.key] = last.model_copy(update={"note": entry.note})
        # That older code passed too is no reason to test this code again.
        elif not (last and last.result == entry.result == "passed" and entry.outdated and not last.outdated):
            self.standing[entry.key] = entry

    def keep(self, key: str, head: str) -> bool:
        """Whether an item that the review of `head` lacks stays on its checklist."""
        if not (tick := self.standing.get(key)):
            return False
        return tick.result == "failed" or tick.commit == head or bool(tick.result and not tick.outdated)

    def listed_on(self, item: Item) -> Item:
        return item.model_copy(update={"marks": self.history[item.key]}) if item.key in self.history else item
