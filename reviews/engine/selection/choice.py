"""The tests chosen so far, each with its best reason."""

from functools import cached_property

from reviews.engine.change import starting_with
from reviews.engine.index.inventory.read import TestFile
from reviews.engine.index.records import SelectedTest

# How sure each kind of link is that the test would notice the change.
CHANGED, OWNER_MAP, NEIGHBOUR, VISITS, IMPORTS, WHOLE_SUITE, IN_DOUBT = 1.0, 0.95, 0.9, 0.8, 0.75, 0.6, 0.4
FALLBACK = 0.2  # no link at all


class Selection:
    def __init__(self, inventory: dict[str, TestFile], other_specs: list[str]) -> None:
        self.inventory = inventory
        self.specs = dict.fromkeys(
            [*(path for path, test in inventory.items() if test.is_spec), *other_specs]
        )
        self.in_browser = {path for path, test in inventory.items() if test.in_browser}
        self._chosen: dict[str, SelectedTest] = {}
        self._chosen_for_source: set[str] = set()

    def __len__(self) -> int:
        return len(self._chosen)

    def specs_under(self, folder: str) -> list[str]:
        return starting_with(folder, self._in_order)

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.specs)

    def offer(self, path: str, via: tuple[str, ...], confidence: float, reason: str) -> None:
        """`via` leads up to the test, which is added to it here. What is not a test is passed over."""
        if path not in self.specs:
            return
        known = self._chosen.get(path)
        if via[0] not in self.inventory:
            self._chosen_for_source.add(path)
        if not known or confidence > known.confidence:
            self._chosen[path] = SelectedTest(
                path, via if path == via[-1] else (*via, path), confidence, reason
            )

    def is_chosen_for_source(self, path: str) -> bool:
        """Whether the test is chosen for a change to the application, not only to test code."""
        return path in self._chosen_for_source

    def ranked(self) -> tuple[SelectedTest, ...]:
        return tuple(
            sorted(self._chosen.values(), key=lambda test: (-test.confidence, len(test.via), test.path))
        )
