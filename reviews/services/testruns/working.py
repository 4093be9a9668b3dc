"""What a worker of the tests queue does with a job."""

import os
import shutil
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from localdost.paths import home
from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.errors import InputError
from reviews.engine.evidence import PagesCompared, Probed, TestResults
from reviews.engine.options import ReviewOptions, SourceText
from reviews.engine.redact import redact, redact_model
from reviews.engine.schema import QaReview, TestRun
from reviews.models import StoredReview, TestJob
from reviews.pipeline.probe import probe
from reviews.pipeline.progress import Log
from reviews.pipeline.review import analyse
from reviews.pipeline.run_tests import Target, TestRunner
from reviews.render.text import printable
from reviews.repos.facts_cache import open_facts
from reviews.services import artifacts
from reviews.services.evidence import add_evidence
from reviews.services.progress import Stopped, failures_reported, heartbeat
from reviews.services.repositories import change_of
from reviews.services.testruns.asking import TRIAL_CONFIG_NAME, TURNED_OFF
from reviews.services.testruns.flaky import remember_flaky
from reviews.services.testruns.jobs import claim_next, end_jobs, still_running
from reviews.services.testruns.options import STAGING, run_options

LOOK_SECONDS = 1  # how often the log is saved and a cancel is looked for
REVIEW_LOOK_SECONDS = 0.25
LIVE_LINES = 200
MAX_LIVE_LOG_LENGTH = 32_000


class Monitor:
    """A job's line to the database: its log goes out, and word that it has been ended comes in."""

    def __init__(self, row: QuerySet[Any]) -> None:
        self.ended = threading.Event()
        self._row = row
        self._lines: deque[str] = deque(maxlen=LIVE_LINES)

    def log(self, line: str) -> None:
        self._lines.append(line)

    @contextmanager
    def progress(self, stage: str) -> Iterator[Log]:
        yield self.log

    def beat(self) -> None:
        tail = printable(redact("\n".join(self._lines.copy())))[-MAX_LIVE_LOG_LENGTH:]
        if not self._row.update(heartbeat_at=timezone.now(), log=tail):
            self.ended.set()


def run_job(job_id: int) -> None:
    """Safe to call twice: only the first caller gets the job."""
    job = claim_next(job_id)
    if not job:
        return
    monitor, folder = Monitor(still_running(job)), home(STAGING, str(job.pk))
    fail = partial(end_jobs, still_running(job), TestJob.State.FAILED)
    too_long = "The tests passed the queue's time limit. Read the slowest suite from CI instead."
    try:
        with failures_reported(job, fail, too_long), heartbeat(monitor.beat, LOOK_SECONDS):
            results = _run(job, monitor, folder)
            monitor.beat()
            if not monitor.ended.is_set():
                _store(job, results, folder)
    finally:
        if os.path.isdir(folder):
            shutil.rmtree(folder)


def _run(job: TestJob, monitor: Monitor, folder: str) -> TestRun | PagesCompared | Probed:
    is_trial = job.kind == TestJob.Kind.TRIAL
    if not (job.run.watch.run_tests or is_trial):
        raise InputError(TURNED_OFF)
    change = change_of(job.run)
    if job.kind in TestJob.OBSERVATIONS:
        return _observe(job, change, monitor, folder)
    config = load_config(change, SourceText(TRIAL_CONFIG_NAME, job.config) if is_trial else None)
    with TestRunner(change, config, run_options(job, folder), monitor.progress, monitor.ended) as runner:
        if is_trial:
            return runner.run_everything()
        if job.kind == TestJob.Kind.CHOSEN:
            titles = (job.title,) if job.title else ()
            return runner.run([Target(path, titles, f"{job.by or 'Someone'} asked") for path in job.paths])
        with open_facts() as facts:
            analysis = analyse(change, facts, ReviewOptions())
            # What is merged was tested before, so the review's scope says how much is run again.
            is_merge = job.run.subject.kind == "merge"
            is_narrow = is_merge and _wait_for_review(job, monitor).regression_scope.level == "narrow"
            runner.start(analysis, reached=not is_narrow)
            return runner.finish(_wait_for_review(job, monitor))


def _observe(job: TestJob, change: Change, monitor: Monitor, folder: str) -> PagesCompared | Probed:
    options, review = run_options(job, folder), _wait_for_review(job, monitor)
    with open_facts() as facts:
        analysis = analyse(change, facts, ReviewOptions())
        if job.kind == TestJob.Kind.PROBE:
            return probe(analysis, review, facts, options, monitor.progress, monitor.ended)
    from reviews.pipeline.compare_pages import compare_pages

    return compare_pages(analysis, review, options, monitor.progress, monitor.ended)


def _wait_for_review(job: TestJob, monitor: Monitor) -> QaReview:
    """A review that ends without a result ends the job too."""
    while not (stored := StoredReview.objects.filter(run=job.run_id).first()):
        if monitor.ended.wait(REVIEW_LOOK_SECONDS):
            raise Stopped
    return stored.review


def _store(job: TestJob, results: TestRun | PagesCompared | Probed, folder: str) -> None:
    for path in sorted(Path(folder).glob("*")):
        with path.open("rb") as content:
            artifacts.keep(job.run, path.name, File(content), job)
    with transaction.atomic():
        if not end_jobs(still_running(job), TestJob.State.DONE):
            job.artifacts.all().delete()
        elif not isinstance(results, TestRun):
            add_evidence(job.run, results.model_copy(update={"by": job.by}))
        elif job.kind == TestJob.Kind.TRIAL:
            job.document = redact_model(results).model_dump_json()
            job.save(update_fields=["document"])
        # With no test to run, the change is untested; nothing was left unfinished.
        elif results.suites or results.cases:
            add_evidence(job.run, TestResults(run=results, by=job.by))
            remember_flaky(job.run, results)
