"""What a worker does with a queued run."""

from functools import partial

from django.db import transaction
from django.utils import timezone

from reviews.engine.analysis import Analysis
from reviews.engine.schema import QaReview
from reviews.engine.verdict import item_files
from reviews.models import Run, StoredFile, StoredReview
from reviews.pipeline.progress import Progress
from reviews.render.excerpts import file_diffs
from reviews.repos.facts_cache import open_facts
from reviews.services.evidence import refresh_summary
from reviews.services.options import review_options
from reviews.services.progress import failures_reported, heartbeat, stage_recorder
from reviews.services.reading import reader_for
from reviews.services.repositories import change_of
from reviews.services.runs import claim, end_runs, still_held
from reviews.services.testruns.asking import start_with_review
from reviews.signals import analysis_ready
from watches.models import Watch


def review_run(run_id: int) -> None:
    """Safe to call twice: only the first caller gets the run."""
    run = claim(run_id)
    if not run:
        return
    held = still_held(run)
    fail = partial(end_runs, held, Run.State.FAILED)
    with (
        failures_reported(run, fail, "The review passed its time limit. Review a smaller range."),
        heartbeat(lambda: held.update(heartbeat_at=timezone.now())),
    ):
        analysis, review = _review(run, stage_recorder(run, held.exists))
        _store(run, analysis, review)


def _review(run: Run, progress: Progress) -> tuple[Analysis, QaReview]:
    from reviews.pipeline.review import analyse, conclude

    watch = run.watch
    options = review_options(run)
    reader = reader_for(run, options)
    with progress("fetch") as log:
        change = change_of(run)
        log(f"{change.base.commit[:7]}..{change.head.commit[:7]}")
    with open_facts() as facts:
        if watch.source == Watch.Source.GITHUB:
            from reviews.services.github.analysis import analyse_on_github

            analysis, reader = analyse_on_github(run, change, facts, options, reader, progress)
        else:
            analysis = analyse(change, facts, options, progress)
    start_with_review(run, analysis)
    analysis_ready.send_robust(Run, run=run, analysis=analysis)
    return analysis, conclude(analysis, options, reader, progress)


def _store(run: Run, analysis: Analysis, review: QaReview) -> None:
    # Everything that reads git comes first, because a transaction holds SQLite's one write lock.
    change = analysis.change
    files = [StoredFile(run=run, **diff._asdict()) for diff in file_diffs(change, analysis.scope, review)]
    keys = [claim.key for claim in review.claims()]
    blobs = {path: change.head.files.get(path, "") for key in keys for path in item_files(review, key)}
    blobs |= {path.path: path.new_blob for path in change.paths}
    document = review.model_dump_json()
    with transaction.atomic():
        for ended in end_runs(still_held(run), Run.State.DONE):
            StoredReview.objects.create(run=ended, document=document, blobs=blobs)
            StoredFile.objects.bulk_create(files, batch_size=200)
            refresh_summary(ended)
