"""Signals: cheap facts about changed lines."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.change import Change
from reviews.engine.options import SourceText
from reviews.engine.schema import LineCoverage, Signal, TestAtRisk
from reviews.engine.scope.records import ChangeScope
from reviews.engine.signals.lenses import Lens, load_lenses

if TYPE_CHECKING:
    from reviews.engine.impact.study import Impact


class Collected(NamedTuple):
    signals: list[Signal]
    lenses: list[Lens]
    notes: list[str]
    missing: list[str]


def collect_signals(
    change: Change,
    scope: ChangeScope,
    impact: "Impact",
    tests_at_risk: Sequence[TestAtRisk],
    line_coverage: LineCoverage | None,
    bundled_lenses: Sequence[SourceText],
) -> Collected:
    cited = [(test.evidence, test.reason) for test in tests_at_risk if test.evidence]
    signals = [
        Signal(id=f"s{number}", kind="selector_drift", file=ref.file, line=ref.line, detail=reason, weight=4)
        for number, (ref, reason) in enumerate(cited, 1)
    ]
    return Collected(signals, [], [], load_lenses(bundled_lenses, change.base_tip).problems)
