"""The rows of "What changed for users" on a run's page."""

import re
from typing import NamedTuple

from reviews.engine.differences.varying import GAP
from reviews.engine.schema import Difference, PagePictures, Risk, TestToRun
from reviews.engine.verdict import broken_pages
from reviews.features.runs.page import ClaimPage, RunPage

ROWS = 6  # the section stands above the checklist
MAX_BROKEN = 3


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


def broken(page: RunPage) -> list[Risk]:
    """The first few, which stand under "What is broken" in place of their rows here."""
    return broken_pages(page.review)[:MAX_BROKEN] if page.review else []


def listed(page: RunPage) -> ClaimPage[DifferenceRow]:
    above = {risk.key for risk in broken(page)}
    rows = [row for key in page.differences if key not in above and (row := row_of(page, key))]
    return ClaimPage(rows, page.at, ROWS)


def picture_at(page: RunPage, where: str | None) -> PagePictures | None:
    """Of the page at an item's place, if the comparison drew it."""
    address = re.sub(r"<[^>]*>", GAP, where or "")
    rows = (row_of(page, key) for key, found in page.differences.items() if found.where == address)
    return next((pictures for row in rows if row for pictures in row.pictures), None)
