"""What GitHub adds to a run's analysis: CI's coverage, and after a merge the pull request's review."""

from dataclasses import replace

from reviews.engine.analysis import Analysis
from reviews.engine.change import Change
from reviews.engine.options import ReviewOptions
from reviews.engine.ports import FactStore
from reviews.features.github.ci import coverage_for
from reviews.features.github.reuse import reader_after_merge
from reviews.models import Run
from reviews.pipeline.progress import Progress
from reviews.pipeline.review import Reader, analyse


def analyse_on_github(
    run: Run,
    change: Change,
    facts: FactStore,
    options: ReviewOptions,
    reader: Reader | None,
    progress: Progress,
) -> tuple[Analysis, Reader | None]:
    reports, notes = coverage_for(run)
    options = replace(options, coverage_reports=reports)
    analysis = analyse(change, facts, options, progress)
    analysis.notes.extend(notes)
    return analysis, reader_after_merge(run, analysis, reader, lambda part: analyse(part, facts, options))
