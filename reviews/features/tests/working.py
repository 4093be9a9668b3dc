"""What a worker of the tests queue does with a job."""

import logging
import shutil
from functools import partial
from pathlib import Path

from django.core.files import File
from django.db import connections, transaction

from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.doubts import items_for
from reviews.engine.errors import InputError
from reviews.engine.evidence import AddedItems, PagesCompared, Probed, TestResults
from reviews.engine.options import ReviewOptions
from reviews.engine.schema import QaReview, TestRun
from reviews.features.runs import artifacts
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.features.runs.repositories import change_of
from reviews.features.runs.test_jobs import end_jobs
from reviews.features.tests.comparisons import (
    NOTHING_TO_COMPARE,
    compare_after_tests,
    has_an_app,
    has_tests_to_compare,
)
from reviews.features.tests.flaky import remember_flaky
from reviews.features.tests.leftovers import staging_folder
from reviews.features.tests.map_working import queue_if_behind
from reviews.features.tests.options import run_options
from reviews.features.tests.service import TURNED_OFF
from reviews.jobs.heartbeat import Stopped
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.models import StoredReview, TestJob
from reviews.pipeline.probe import probe
from reviews.pipeline.review import analyse
from reviews.pipeline.run_tests import Target, TestRunner
from reviews.pipeline.setup.trying import SetupTrier
from reviews.repos.facts_cache import open_facts
from reviews.runner.recording.keeping import ONLY_DOCUMENTS, UNRECORDED
from reviews.runner.totals import NO_TEST

REVIEW_LOOK_SECONDS = 0.25

Results = TestResults | PagesCompared | Probed

logger = logging.getLogger(__name__)


def run(job: TestJob, monitor: Monitor) -> None:
    folder = staging_folder(job)
    try:
        results = _run(job, monitor, folder)
        retry_on_outage(partial(_store, job, monitor, results, folder))
        if (
            job.kind == TestJob.Kind.SELECTION
            and isinstance(results, TestResults)
            and _can_be_mapped(results.run)
        ):
            retry_on_outage(partial(queue_if_behind, job.run))
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # most jobs make none; the sweep removes what stays


def _can_be_mapped(ran: TestRun) -> bool:
    return any(suite.outcome == "ran" and suite.framework not in UNRECORDED for suite in ran.suites)


def _run(job: TestJob, monitor: Monitor, folder: str) -> Results:
    is_trial = job.kind == TestJob.Kind.TRIAL
    if not (job.run.watch.run_tests or is_trial):
        raise InputError(TURNED_OFF)
    change = change_of(job.run)
    if job.kind in TestJob.OBSERVATIONS:
        return _observe(job, change, monitor, folder)
    options = run_options(job, folder)
    if is_trial:
        trier = SetupTrier(change, options, monitor.progress, monitor.ended)
        return TestResults(run=trier.try_config(job.config, "pasted"))
    with TestRunner(change, load_config(change), options, monitor.progress, monitor.ended) as runner:
        if job.kind == TestJob.Kind.CHOSEN:
            titles = (job.title,) if job.title else ()
            ran = runner.run([Target(path, titles, f"{job.by or 'Someone'} asked") for path in job.paths])
            return TestResults(run=ran, what_to_test=items_for(ran.cases, _wait_for_review(job, monitor)))
        runner.on_status, runner.on_break = monitor.set_status, partial(_report_early, job, monitor, folder)
        with open_facts() as facts:
            runner.start(analyse(change, facts, ReviewOptions()))
            return runner.finish(_wait_for_review(job, monitor))


def _report_early(job: TestJob, monitor: Monitor, folder: str, results: TestRun) -> None:
    """A break is news at once, while the other tests still run."""

    def store() -> None:
        _keep_artifacts(job, folder)
        with transaction.atomic():
            monitor.confirm()
            add_evidence(job.run, TestResults(run=results, by=job.by))

    try:
        retry_on_outage(store)
    finally:
        connections.close_all()  # this is the test runner's own thread


def _observe(job: TestJob, change: Change, monitor: Monitor, folder: str) -> PagesCompared | Probed:
    options, stored = run_options(job, folder), _wait_for_review(job, monitor)
    review = assessed(job.run) or stored
    with open_facts() as facts:
        analysis = analyse(change, facts, ReviewOptions())
        if job.kind == TestJob.Kind.PROBE:
            return probe(analysis, review, facts, options, monitor.progress, monitor.ended)
    starts_app = has_an_app(analysis)
    if not (starts_app or has_tests_to_compare(review)):
        raise InputError(NOTHING_TO_COMPARE)
    from reviews.pipeline.compare_pages import compare_pages

    return compare_pages(analysis, review, options, monitor.progress, monitor.ended, starts_app=starts_app)


def _wait_for_review(job: TestJob, monitor: Monitor) -> QaReview:
    """A review that ends without a result ends the job too."""
    while not (stored := retry_on_outage(StoredReview.objects.filter(run=job.run_id).first)):
        if monitor.ended.wait(REVIEW_LOOK_SECONDS):
            raise Stopped
    return stored.review


def _keep_artifacts(job: TestJob, folder: str) -> list[int]:
    kept = []
    try:
        for path in sorted(Path(folder).glob("*")):
            with path.open("rb") as content:
                kept.append(artifacts.keep(job.run, path.name, File(content), job).pk)
            path.unlink()
    except OSError as error:  # the results still count, and their page says which files it lacks
        logger.error("The artifacts of %s were not kept: %s", job, error)
    return kept


def _store(job: TestJob, monitor: Monitor, results: Results, folder: str) -> None:
    monitor.confirm()
    kept = _keep_artifacts(job, folder)
    results = results.model_copy(update={"by": job.by})
    with transaction.atomic():
        if not end_jobs(job.held, TestJob.State.DONE):
            job.artifacts.filter(pk__in=kept).delete()
        elif not isinstance(results, TestResults):
            add_evidence(job.run, results)
        elif job.kind == TestJob.Kind.TRIAL:
            job.document = results.run.model_dump_json()
            job.save(update_fields=["document"])
        else:
            _add_results(job, results)


def _add_results(job: TestJob, results: TestResults) -> None:
    ran = results.run
    # With no test to run, the change is untested; nothing was left unfinished.
    is_news = ran.suites or ran.cases or results.risks or ONLY_DOCUMENTS in ran.notes
    if is_news or ran.missing not in ([NO_TEST[ran.extent]], []):
        add_evidence(job.run, results)
    if results.what_to_test and not ran.is_final:
        add_evidence(job.run, AddedItems(what_to_test=results.what_to_test))
    remember_flaky(job.run, ran)
    if job.kind == TestJob.Kind.SELECTION:
        compare_after_tests(job.run, ran)
