"""Keeps a watch's map current where no whole run of its default branch does."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviews.engine.config.file import load_config
from reviews.features.tests.trial_working import default_branch, trier_at
from reviews.jobs.lifecycle import end, wake_worker
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.models import Run, TestJob
from reviews.pipeline.run_tests import TestRunner
from reviews.runner.recording.store import open_maps
from watches.models import Watch

REST_FACTOR = 10  # after a recording, in multiples of the time that it held its worker


def queue_if_behind(run: Run) -> None:
    """After a run's tests, so a watch that nobody uses costs nothing."""
    watch = run.watch
    is_merge = run.subject.kind == "merge"
    branch, commit = (run.head_ref, run.head_commit) if is_merge else (run.base_ref, run.base_commit)
    with open_maps(watch.map_name) as maps:
        is_current = {suite.summary.commit for suite in maps.values()} == {commit}
    if branch == watch.default_branch and not is_current:
        _queue(watch)


@transaction.atomic
def _queue(watch: Watch) -> None:
    Watch.objects.select_for_update(no_key=True).get(pk=watch.pk)
    jobs = watch.own_jobs.filter(kind=TestJob.Kind.MAP)
    if last := jobs.defer("log").last():
        rested = timezone.now() - last.finished_at if last.finished_at else timedelta()
        if last.is_active or rested < last.elapsed * REST_FACTOR:
            return
    jobs.delete()
    jobs.create(watch=watch, kind=TestJob.Kind.MAP)
    wake_worker("tests")


def run(job: TestJob, monitor: Monitor) -> None:
    if monitor.watch.run_tests:
        branch, commit = default_branch(monitor.watch)
        trier = trier_at(monitor, commit, branch, keeps_map=True)
        config = load_config(trier.change)
        with TestRunner(trier.change, config, trier.options, trier.progress, trier.cancel) as runner:
            runner.record()
    retry_on_outage(lambda: end(job.held, TestJob.State.DONE, log=""))
