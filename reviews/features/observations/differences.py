"""The rows of "What changed for users" on a run's page."""

from typing import NamedTuple

from reviews.engine.schema import Difference, PagePictures, Risk, TestToRun
from reviews.features.runs.page import ClaimPage, RunPage

ROWS = 10  # the section stands above the tests and the risks


class DifferenceRow(NamedTuple):
    found: Difference
    item: TestToRun | None
    risk: Risk | None
    pictures: list[PagePictures]  # the store removes the oldest files when it is full

    @property
    def key(self) -> str:
        return self.found.key

    @property
    def id(self) -> str:
        return f"difference-{self.key}"


def row_of(page: RunPage, key: str) -> DifferenceRow | None:
    if not (found := page.differences.get(key)):
        return None
    claim = page.claims.get(key)
    return DifferenceRow(
        found,
        claim if isinstance(claim, TestToRun) else None,
        claim if isinstance(claim, Risk) else None,
        [each for each in found.pictures if {each.before, each.after} <= page.kept_artifacts],
    )


def first_split(pictures: PagePictures) -> int:
    """Where the slider starts, in percent: left of all that changed, so that the new state shows first."""
    return min([50, *(100 * left // max(pictures.width, 1) for left, _, _, _ in pictures.regions)])


def listed(page: RunPage) -> ClaimPage[DifferenceRow]:
    return ClaimPage([row for key in page.differences if (row := row_of(page, key))], page.at, ROWS)
