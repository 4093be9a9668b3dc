"""The review step. It has two halves so that tests can start while a model is still reading."""

from collections.abc import Callable
from pathlib import Path

from localdost.paths import asset
from reviews.engine.analysis import Analysis, Draft
from reviews.engine.change import Change, decode
from reviews.engine.config.file import load_config
from reviews.engine.coverage.changed_lines import measure_changed_lines
from reviews.engine.impact.at_risk.find import find_tests_at_risk
from reviews.engine.impact.cuts import cuts
from reviews.engine.impact.study import study_impact
from reviews.engine.merge import merge
from reviews.engine.options import ReviewOptions, SourceText
from reviews.engine.ports import FactStore
from reviews.engine.rules.draft import draft_from_rules
from reviews.engine.schema import QaReview
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope
from reviews.engine.signals.collect import collect_signals
from reviews.pipeline.progress import Progress, silent

# Takes the rules' draft and returns a better one.
Reader = Callable[[Analysis, Draft, Progress], Draft]


def analyse(
    change: Change, facts: FactStore, options: ReviewOptions, progress: Progress = silent
) -> Analysis:
    with progress("scope") as log:
        config = load_config(change, options.config)
        scope = mark_behaviour(build_scope(change, config.ignore))
        log(f"{len(scope.files)} changed, {len(scope.behavioural_files)} with a change in behaviour")
    with progress("impact") as log:
        impact = study_impact(change, scope, facts, config)
        tests_at_risk = find_tests_at_risk(change, scope, impact, facts)
        log(f"tests reached: {len(impact.affected.tests)}, at risk: {len(tests_at_risk)}")
    with progress("signals") as log:
        line_coverage, coverage_notes = measure_changed_lines(change, scope, options.coverage_reports)
        found = collect_signals(change, scope, impact, tests_at_risk, line_coverage, bundled_lenses())
        log(f"signals: {len(found.signals)}")
    notes = [
        *dict.fromkeys([*impact.affected.notes, *sorted(cuts(change.head))]),
        *coverage_notes,
        *found.notes,
    ]
    return Analysis(
        change,
        config,
        scope,
        impact,
        tests_at_risk,
        found.signals,
        found.lenses,
        line_coverage,
        notes,
        found.missing,
    )


def conclude(
    analysis: Analysis, options: ReviewOptions, reader: Reader | None = None, progress: Progress = silent
) -> QaReview:
    with progress("rules"):
        draft = draft_from_rules(analysis)
    if reader:
        draft = reader(analysis, draft, progress)
    with progress("merge"):
        return merge(analysis, draft, options)


def bundled_lenses() -> list[SourceText]:
    files = sorted(Path(asset("lenses")).glob("*.md"))
    return [SourceText(file.name, decode(file.read_bytes())) for file in files]
