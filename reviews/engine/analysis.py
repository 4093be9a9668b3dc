"""All that scripts know of a change, and the findings written from it before the merge."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviews.engine.change import Change
from reviews.engine.config.file import ReviewConfig
from reviews.engine.index.classes import specs_outside_inventory
from reviews.engine.schema import Findings, LineCoverage, Signal, TestAtRisk
from reviews.engine.scope.records import ChangeScope

if TYPE_CHECKING:
    from reviews.engine.impact import Impact
    from reviews.engine.signals.lenses import Lens

MAX_SIGNALS_SHOWN = 40


@dataclass(frozen=True)
class Analysis:
    change: Change
    config: ReviewConfig
    scope: ChangeScope
    impact: "Impact"
    tests_at_risk: list[TestAtRisk]
    signals: list[Signal]  # numbered, heaviest first
    lenses: "list[Lens]"  # those that matched, most specific first
    line_coverage: LineCoverage | None
    notes: list[str]
    missing: list[str]  # one sentence for each thing that should have been read and was not

    @property
    def has_tests(self) -> bool:
        if self.config.suites or any(file.is_spec for file in self.impact.inventory.values()):
            return True
        return bool(specs_outside_inventory(self.change.head.files))

    @property
    def shown_signals(self) -> list[Signal]:
        return self.signals[:MAX_SIGNALS_SHOWN]


class Draft(Findings):
    """Claim ids need only be unique here, so that links hold: the merge numbers them anew."""

    places: list[str] = []  # where a tester meets the change, in words for a model
    undelivered: list[str] = []  # "path:12-30" for each hunk that the reviewer never saw
    missing: list[str] = []  # one sentence for each reason that the reading is incomplete
