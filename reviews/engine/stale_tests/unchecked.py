"""The places at which the search for tests at risk gave up, so that the review can name them."""

from collections.abc import Iterator
from contextlib import contextmanager

from reviews.engine.index.inventory.effort import Effort, UndecidedError
from reviews.engine.wording import listing

# A step is about one comparison of a test's value with one piece of source.
STEPS_PER_REVIEW = 3_000_000
STEPS_PER_CHANGED_FILE = 2_000
STEPS_PER_FAILURE = 15_000  # what was given up has mostly cost a good deal


class Unchecked:
    def __init__(self, changed_files: int) -> None:
        steps = STEPS_PER_REVIEW + STEPS_PER_CHANGED_FILE * changed_files
        self.effort = Effort(steps, "the change needs too many comparisons")
        self._places: dict[str, dict[str, None]] = {}

    @contextmanager
    def noting(self, place: str) -> Iterator[None]:
        try:
            yield
        except UndecidedError as error:
            self._places.setdefault(str(error), {})[place] = None
            self.effort.charge(STEPS_PER_FAILURE)

    def notes(self) -> list[str]:
        return [
            f"Tests at risk: {listing(list(places))} could not be checked, as {excuse}."
            for excuse, places in self._places.items()
        ]
