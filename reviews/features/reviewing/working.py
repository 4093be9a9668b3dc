"""What a worker does with a queued run."""

from django.db import transaction

from reviews.engine.analysis import Analysis
from reviews.engine.overlay import item_files
from reviews.engine.schema import QaReview
from reviews.features.reviewing.reading import reader_for
from reviews.features.reviewing.stages import stage_recorder
from reviews.features.runs.evidence import refresh_summary
from reviews.features.runs.history import blobs_by_commit, runs_of_change
from reviews.features.runs.options import review_options
from reviews.features.runs.repositories import change_of
from reviews.features.runs.service import end_runs
from reviews.features.tests.service import start_with_review
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.models import Run, StoredFile, StoredReview
from reviews.pipeline.progress import Progress
from reviews.render.excerpts import file_diffs
from reviews.repos.commits import check_files
from reviews.repos.facts_cache import open_facts
from reviews.repos.ranges import git_of
from watches.models import Watch


def review(run: Run, monitor: Monitor) -> None:
    _store(run, *_review(run, stage_recorder(run, monitor)))


def _review(run: Run, progress: Progress) -> tuple[Analysis, QaReview]:
    from reviews.pipeline.review import analyse, conclude

    watch = run.watch
    options = review_options(run)
    reader = reader_for(run, options)
    with progress("fetch") as log:
        change = change_of(run)
        if watch.source != Watch.Source.LOCAL:
            for side in (change.base, change.head):
                check_files(git_of(change), side.commit)
        log(f"{change.base.commit[:7]}..{change.head.commit[:7]}")
    with open_facts() as facts:
        if watch.source == Watch.Source.GITHUB:
            from reviews.features.github.analysis import analyse_on_github

            analysis, reader = analyse_on_github(run, change, facts, options, reader, progress)
        else:
            analysis = analyse(change, facts, options, progress)
        retry_on_outage(lambda: start_with_review(run, analysis))
        return analysis, conclude(analysis, options, reader, progress)


def _store(run: Run, analysis: Analysis, review: QaReview) -> None:
    # Everything that reads git comes first, because a transaction holds SQLite's one write lock.
    change = analysis.change
    files = [StoredFile(run=run, **diff._asdict()) for diff in file_diffs(change, analysis.scope, review)]
    keys = [claim.key for claim in review.claims()]
    paths = {path for key in keys for path in item_files(review, key)}
    # Marks made earlier may be on items that this review lacks.
    paths.update(*retry_on_outage(lambda: blobs_by_commit(runs_of_change(run))).values())
    blobs = {path: change.head.files.get(path, "") for path in paths}
    blobs |= {path.path: path.new_blob for path in change.paths}
    document = review.model_dump_json()

    @transaction.atomic
    def save() -> None:
        for ended in end_runs(run.held, Run.State.DONE):
            StoredReview.objects.create(run=ended, document=document, blobs=blobs)
            StoredFile.objects.bulk_create(files, batch_size=200)
            refresh_summary(ended)

    retry_on_outage(save)
