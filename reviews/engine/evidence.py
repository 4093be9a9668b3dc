"""What people, runners and CI add to a review after it is stored."""

from typing import Literal

from reviews.engine.schema import (
    CodeRef,
    LineCoverage,
    Maybe,
    PageComparison,
    Part,
    Probe,
    Result,
    Risk,
    SuiteInCi,
    TestAtRisk,
    TestGap,
    TestRun,
    TestToRun,
)


class Entry(Part):
    by: str = ""
    at: str = ""  # ISO 8601
    commit: str = ""


class Tick(Entry):
    """A person's or a CI job's result for one item. No result takes the earlier one back."""

    kind: Literal["tick"] = "tick"
    key: str
    result: Result | None
    source: Literal["manual", "ci"] = "manual"
    note: str = ""
    ci_job: Maybe[str] = None
    ci_url: Maybe[str] = None
    outdated: bool = False  # a push since `commit` touched the item's files


class ItemNote(Entry):
    """A person's words on an item, which leave its mark as it is."""

    kind: Literal["item_note"] = "item_note"
    key: str
    note: str


class NotARisk(Entry):
    """No reason takes the dismissal back."""

    kind: Literal["not_a_risk"] = "not_a_risk"
    key: str
    reason: str | None


class Items(Entry):
    """Each item brings its own key."""

    what_to_test: list[TestToRun] = []
    risks: list[Risk] = []
    test_gaps: list[TestGap] = []


class TestResults(Items):
    """A later run replaces the earlier results of the cases and suites that it holds.

    The items are what the run found out about silenced tests. A run of chosen tests leaves them as they are.
    """

    kind: Literal["test_results"] = "test_results"
    run: TestRun


class CiResults(Entry):
    """A later entry replaces this one."""

    kind: Literal["ci_results"] = "ci_results"
    suites: list[SuiteInCi]


class Measured(Entry):
    """Coverage reports that came after the review was stored."""

    kind: Literal["measured"] = "measured"
    coverage: LineCoverage


class AddedItems(Items):
    kind: Literal["added_items"] = "added_items"


class EarlierClaims(Items):
    """Never stored: the claims that marks and proofs name, as the reviews that had them put them."""

    kind: Literal["earlier_claims"] = "earlier_claims"
    tests_at_risk: list[TestAtRisk] = []


class RemovedItem(Entry):
    """Takes back an added item, with its marks."""

    kind: Literal["removed_item"] = "removed_item"
    key: str


class PagesCompared(Items):
    """A later comparison replaces this one, with its items."""

    kind: Literal["pages_compared"] = "pages_compared"
    comparison: PageComparison


class Probed(Items):
    """A later probe replaces this one, with its gaps."""

    kind: Literal["probed"] = "probed"
    probe: Probe


class Proof(Entry):
    """Something ran and showed that a risk is real."""

    kind: Literal["proof"] = "proof"
    key: str
    reason: str
    evidence: Maybe[CodeRef] = None


class Unfinished(Entry):
    """A stage that should have run did not finish. No reason means that it has finished since."""

    kind: Literal["unfinished"] = "unfinished"
    stage: str
    reason: str | None


Evidence = (
    Tick
    | ItemNote
    | EarlierClaims
    | NotARisk
    | TestResults
    | CiResults
    | Measured
    | AddedItems
    | RemovedItem
    | PagesCompared
    | Probed
    | Proof
    | Unfinished
)
