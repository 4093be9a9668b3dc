"""Finds runs that a worker or the queue has lost."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from localdost.queue import enqueue
from reviews.models import Run
from reviews.services.runs import REVIEW_TASK, end_runs, stop_stages
from reviews.services.testruns.sweeper import sweep_jobs

ABANDONED_AFTER = timedelta(seconds=90)
REQUEUE_AFTER = timedelta(minutes=10)
MAX_CLAIMS = 2  # a change that kills its worker must not do so for ever


@transaction.atomic
def sweep(requeue_after: timedelta = REQUEUE_AFTER) -> None:
    now = timezone.now()
    abandoned = Run.objects.filter(state=Run.State.RUNNING, heartbeat_at__lt=now - ABANDONED_AFTER)
    end_runs(
        abandoned.filter(claims__gte=MAX_CLAIMS),
        Run.State.FAILED,
        "The worker stopped twice during this review. Check its memory and its log, then review again.",
    )
    overdue = Run.objects.filter(state=Run.State.QUEUED, heartbeat_at__lte=now - requeue_after)
    for run in (abandoned | overdue).select_for_update().order_by("id"):
        run.state, run.heartbeat_at = Run.State.QUEUED, now
        run.save(update_fields=["state", "heartbeat_at"])
        stop_stages(run)
        enqueue(REVIEW_TASK, run.pk)
    sweep_jobs(now - ABANDONED_AFTER, now - requeue_after)
