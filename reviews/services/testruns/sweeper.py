"""Finds test jobs that a worker or the queue has lost, and what a killed worker left."""

import shutil
from datetime import datetime
from pathlib import Path

from django.db import transaction

from localdost.paths import home
from reviews.models import TestJob
from reviews.repos.scratch import sweep_scratch
from reviews.services.testruns.jobs import end_jobs, queue_job
from reviews.services.testruns.options import STAGING

WORKER_STOPPED = "The worker stopped while the tests ran. Check its memory and its log, then run them again."


@transaction.atomic
def sweep_jobs(abandoned_before: datetime, queued_before: datetime) -> None:
    abandoned = TestJob.objects.filter(state=TestJob.State.RUNNING, heartbeat_at__lt=abandoned_before)
    end_jobs(abandoned, TestJob.State.FAILED, WORKER_STOPPED)
    overdue = TestJob.objects.filter(state=TestJob.State.QUEUED, heartbeat_at__lte=queued_before)
    for job in overdue.select_for_update():
        queue_job(job)


def remove_leftovers() -> None:
    sweep_scratch()
    folders = list(Path(home(STAGING)).glob("*"))  # first, so that a job that starts now is not among them
    running = {
        str(pk) for pk in TestJob.objects.filter(state=TestJob.State.RUNNING).values_list("pk", flat=True)
    }
    for folder in folders:
        if folder.name not in running:
            shutil.rmtree(folder, ignore_errors=True)  # a cancelled job's worker may be removing it too
