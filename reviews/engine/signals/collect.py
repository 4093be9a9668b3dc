"""Signals: cheap facts about changed lines. None of them is a finding."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviews.engine.change import Change
from reviews.engine.index.classes import is_fixture
from reviews.engine.options import SourceText
from reviews.engine.redact import redact
from reviews.engine.schema import LineCoverage, Signal, TestAtRisk
from reviews.engine.scope.records import ChangeScope
from reviews.engine.signals.contracts import contract_hits
from reviews.engine.signals.hits import Hit
from reviews.engine.signals.keywords import LensReader
from reviews.engine.signals.lenses import Lens, load_lenses
from reviews.engine.signals.settings import settings_hits
from reviews.engine.signals.suite import suite_hits
from reviews.engine.signals.whole_change import change_hits
from reviews.engine.wording import clip

if TYPE_CHECKING:
    from reviews.engine.impact import Impact

MAX_DETAIL_CHARS = 160


class CollectedSignals(NamedTuple):
    signals: list[Signal]  # numbered, heaviest first
    lenses: list[Lens]  # those that matched, most specific first
    missing: list[str]


def collect_signals(
    change: Change,
    scope: ChangeScope,
    impact: "Impact",
    tests_at_risk: Sequence[TestAtRisk],
    line_coverage: LineCoverage | None,
    bundled_lenses: Sequence[SourceText],
) -> CollectedSignals:
    hits = list(change_hits(scope, impact, tests_at_risk, line_coverage))
    files = [file for file in scope.behavioural_files if not is_fixture(file.path)]
    if not files:
        return CollectedSignals(_numbered(_citable(hits, scope)), [], [])
    lenses, problems = load_lenses(bundled_lenses, change.base_tip)
    reader = LensReader(lenses)
    api_routes = {r.handlers[0]: r.label for r in impact.routes if r.handlers and "/api/" in r.path + "/"}
    for file in files:
        hits += (
            *suite_hits(file),
            *settings_hits(file),
            *contract_hits(file, api_routes),
            *reader.hits(file),
        )
    # A script's signal of a lens's kind calls for that lens's advice too.
    advice: dict[str, str] = {
        lens.kind: lens.name
        for lens in lenses
        if lens.kind in ("migration", "response_shape") and not lens.own
    }
    signals = _numbered(
        hit._replace(lens=hit.lens or advice.get(hit.kind, "")) for hit in _citable(hits, scope)
    )
    return CollectedSignals(signals, _matched(lenses, signals), [*problems, *reader.problems])


def lens_names(signal: Signal) -> list[str]:
    return signal.lens.split(", ") if signal.lens else []


def _citable(hits: Iterable[Hit], scope: ChangeScope) -> list[Hit]:
    return [
        hit
        for hit in hits
        if (file := scope.by_path.get(hit.file))
        and hit.line in (file.citable or (0,))
        and not (file.ignored or is_fixture(hit.file))
    ]


def _numbered(hits: Iterable[Hit]) -> list[Signal]:
    """One signal for each file, line and kind; lenses that meet there share it."""
    groups: dict[tuple[str, int, str], list[Hit]] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.weight, hit.file, hit.line, hit.kind)):
        groups.setdefault((hit.file, hit.line, hit.kind), []).append(hit)
    return [
        Signal(
            id=f"s{number}",
            kind=group[0].kind,
            file=group[0].file,
            line=group[0].line,
            line_end=group[0].line_end,
            detail=_shortened(group[0].detail),
            lens=", ".join(sorted({hit.lens for hit in group} - {""})) or None,
            weight=group[0].weight,
        )
        for number, group in enumerate(groups.values(), 1)
    ]


def _shortened(detail: str) -> str:
    """A secret that was cut short would no longer be recognised."""
    return clip(redact(detail), MAX_DETAIL_CHARS) if len(detail) > MAX_DETAIL_CHARS else detail


def _matched(lenses: list[Lens], signals: list[Signal]) -> list[Lens]:
    """The repository's own first, then by the heaviest signal of each."""
    by_name = {lens.name: lens for lens in lenses}
    names = dict.fromkeys(name for signal in signals for name in lens_names(signal))
    return sorted((by_name[name] for name in names), key=lambda lens: not lens.own)
