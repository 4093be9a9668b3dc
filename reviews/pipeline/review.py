"""The review step. It has two halves so that tests can start while a model is still reading."""

from collections.abc import Callable
from pathlib import Path

from localdost.base.paths import asset
from reviews.engine.analysis import Analysis, Draft
from reviews.engine.change import Change, decode
from reviews.engine.config.file import ReviewConfig, load_config
from reviews.engine.config.instructions import notes_on_instructions
from reviews.engine.coverage.changed_lines import measure_changed_lines
from reviews.engine.cuts import cuts
from reviews.engine.deadline import overruns
from reviews.engine.impact import find_impact
from reviews.engine.options import ReviewOptions, SourceText
from reviews.engine.ports import FactStore
from reviews.engine.schema import QaReview
from reviews.engine.scope.behaviour import mark_behaviour
from reviews.engine.scope.build import build_scope
from reviews.engine.scope.records import ChangeScope
from reviews.engine.scope.unchecked import long_lines, unparsed
from reviews.engine.stale_tests.find import find_tests_at_risk
from reviews.pipeline.progress import Log, Progress, silent

# Takes the rules' draft and returns a better one.
Reader = Callable[[Analysis, Draft, Progress], Draft]


def analyse(
    change: Change,
    facts: FactStore,
    options: ReviewOptions,
    progress: Progress = silent,
    on_impact: Callable[[Analysis], None] = lambda analysis: None,
) -> Analysis:
    """`on_impact` gets enough of the analysis to choose tests: it has no signals, coverage or notes."""
    with progress("scope") as log:
        config, scope = _scope(change, options, log)
    with progress("impact") as log:
        impact = find_impact(change, scope, facts, config)
        at_risk = find_tests_at_risk(change, scope, impact, facts)
        log(f"tests reached: {len(impact.affected.tests)}, at risk: {len(at_risk)}")
    on_impact(Analysis(change, config, scope, impact, at_risk, [], [], None, [], []))
    with progress("signals") as log:
        from reviews.engine.signals.collect import collect_signals

        coverage, coverage_notes = measure_changed_lines(change, scope, options.coverage_reports)
        bundled = bundled_lenses()
        signals, lenses, problems = collect_signals(change, scope, impact, at_risk, coverage, bundled)
        log(f"signals: {len(signals)}")
    notes = [
        *dict.fromkeys([*impact.affected.notes, *sorted(cuts(change.head))]),
        *coverage_notes,
        *long_lines(scope),
        *notes_on_instructions(change.base_tip),
    ]
    missing = [*unparsed(scope), *problems, *sorted(overruns(change.head))]
    notes = [note for note in notes if note not in missing]
    return Analysis(change, config, scope, impact, at_risk, signals, lenses, coverage, notes, missing)


def recall(
    review: QaReview, change: Change, facts: FactStore, options: ReviewOptions, progress: Progress = silent
) -> Analysis:
    """The analysis of a change that has its review already. It has no lenses, which only a reviewer needs."""
    with progress("scope") as log:
        config, scope = _scope(change, options, log)
    with progress("impact"):
        impact = find_impact(change, scope, facts, config)
    kept = review.tests_at_risk, review.signals
    return Analysis(change, config, scope, impact, *kept, [], review.line_coverage, review.notes, [])


def _scope(change: Change, options: ReviewOptions, log: Log) -> tuple[ReviewConfig, ChangeScope]:
    config = load_config(change, options.config)
    scope = mark_behaviour(build_scope(change, config.ignore))
    log(f"{len(scope.files)} changed, {len(scope.behavioural_files)} with a change in behaviour")
    return config, scope


def conclude(
    analysis: Analysis, options: ReviewOptions, reader: Reader | None = None, progress: Progress = silent
) -> QaReview:
    # Imported only now, so that tests start sooner.
    from reviews.engine.merge import merge
    from reviews.engine.rules.draft import draft_from_rules

    with progress("rules"):
        draft = draft_from_rules(analysis)
    if reader:
        draft = reader(analysis, draft, progress)
    with progress("merge"):
        return merge(analysis, draft, options).model_copy(update={"has_tests": analysis.has_tests})


def bundled_lenses() -> list[SourceText]:
    files = sorted(Path(asset("lenses")).glob("*.md"))
    return [SourceText(file.name, decode(file.read_bytes())) for file in files]
