"""The places at which the search for tests at risk gave up, so that the review can name them."""

from collections.abc import Iterator
from contextlib import contextmanager

from reviews.engine.deadline import UndecidedError
from reviews.engine.wording import listing


class Unchecked:
    def __init__(self) -> None:
        self._places: dict[str, set[str]] = {}

    @contextmanager
    def noting(self, place: str) -> Iterator[None]:
        try:
            yield
        except UndecidedError as error:
            self._places.setdefault(str(error), set()).add(place)

    def notes(self) -> list[str]:
        return [
            f"Tests at risk: {listing(sorted(places))} could not be checked, as {cause}."
            for cause, places in self._places.items()
        ]
