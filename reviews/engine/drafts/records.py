"""What is asked for, and what comes of it."""

from typing import Literal

from reviews.engine.schema import CodeRef, Maybe, Part, TestType

DraftResult = Literal[
    "catches", "covers", "guards", "fails_on_both", "flaky", "cannot_run", "not_written", "refused", "failed"
]
RESULT_LABELS: dict[DraftResult, str] = {
    "catches": "Catches a change in behaviour",
    "covers": "Covers the new behaviour",
    "guards": "Guards",
    "fails_on_both": "Fails on both",
    "flaky": "Flaky",
    "cannot_run": "Cannot run",
    "not_written": "Not yet written",
    "refused": "Refused",
    "failed": "The model failed",
}
# The others would only bring a pull request a red check that tells nothing about it.
WORTH_MERGING: tuple[DraftResult, ...] = ("catches", "covers", "guards", "not_written")


class Scenario(Part):
    key: str
    title: str
    type: TestType
    area: str = ""
    steps: list[str] = []
    expected: str = ""
    data: str = ""
    files: list[str] = []  # the changed files that it is about, the most telling first
    at: Maybe[CodeRef] = None
    risk_keys: list[str] = []
    risks: list[str] = []  # each in a sentence or two

    @property
    def is_for_a_person(self) -> bool:
        return self.type in ("manual", "exploratory")


class DraftedTest(Part):
    scenario: Scenario
    path: str = ""
    code: str = ""
    result: DraftResult
    reason: str  # holds no output of the test, so it may be published
    output: str = ""  # masked, and never to be published
    repairs: int = 0

    @property
    def label(self) -> str:
        return RESULT_LABELS[self.result]

    @property
    def is_merged(self) -> bool:
        """The repository holds this skeleton already."""
        return self.result == "not_written" and bool(self.path) and not self.code

    @property
    def is_offered(self) -> bool:
        """Whether it may leave as a patch."""
        return bool(self.code) and self.result != "refused"
