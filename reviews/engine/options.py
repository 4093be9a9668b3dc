from dataclasses import dataclass
from typing import Literal, NamedTuple

from reviews.engine.schema import QaReview, Severity


class SourceText(NamedTuple):
    name: str  # how messages refer to it, usually its path
    text: str


class CoverageReport(NamedTuple):
    name: str
    data: bytes
    measured_at: Literal["head", "base", "stale"]


class MemoryItem(NamedTuple):
    kind: Literal["convention", "decision", "flaky_spec"]
    text: str


class Dismissal(NamedTuple):
    key: str
    title: str
    file: str
    reason: str


@dataclass(frozen=True)
class ReviewOptions:
    verify: bool = True
    min_confidence: float = 0.6
    show_from: Severity = "medium"
    block_on: Severity | None = None
    tool_mode: Literal["none", "read"] = "none"
    max_prompt_kb: int = 160
    max_cost_usd: float | None = None  # what this one review may still spend
    mission: str = ""
    must_not: tuple[str, ...] = ()
    memory: tuple[MemoryItem, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    earlier: QaReview | None = None  # the review of the previous push
    config: SourceText | None = None  # stands in for the base's review.yml
    coverage_reports: tuple[CoverageReport, ...] = ()
