"""A draft job's life."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from localdost.queue import enqueue
from reviews.models import DraftJob, OutwardAction, Run
from reviews.services.actions.gate import ACTION_TASK
from reviews.services.sweeper import ABANDONED_AFTER, REQUEUE_AFTER

DRAFT_TASK = "reviews.services.drafts.working.run_job"
WORKER_STOPPED = "The worker stopped while it drafted. Check its memory and its log, then ask again."
ACTION_LIFETIME = timedelta(hours=1)


def open_job(run: Run, by: str, key: str, only_runs: bool = False, replies: bool = False) -> DraftJob:
    """The same request is not queued twice. The caller holds the run's lock."""
    same = run.draft_jobs.filter(state__in=DraftJob.ACTIVE, key=key, only_runs=only_runs)
    if replies:
        same.update(replies=True)
    if not (job := same.first()):
        job = run.draft_jobs.create(by=by, key=key, only_runs=only_runs, replies=replies)
        enqueue(DRAFT_TASK, job.pk, queue="tests")
    return job


def end_jobs(jobs: QuerySet[DraftJob], state: DraftJob.State, cause: str = "") -> bool:
    return bool(jobs.filter(state__in=DraftJob.ACTIVE).update(state=state, cause=cause))


def cancel_drafts(run: Run, by: str) -> None:
    """The drafts that are finished stay."""
    end_jobs(run.draft_jobs.all(), DraftJob.State.CANCELLED, f"{by} cancelled the drafting.")


def sweep() -> None:
    """Finds the jobs and actions that a worker or the queue has lost."""
    now = timezone.now()
    abandoned = DraftJob.objects.filter(state=DraftJob.State.RUNNING, heartbeat_at__lt=now - ABANDONED_AFTER)
    end_jobs(abandoned, DraftJob.State.FAILED, WORKER_STOPPED)
    for job in DraftJob.objects.filter(state=DraftJob.State.QUEUED, heartbeat_at__lt=now - REQUEUE_AFTER):
        DraftJob.objects.filter(pk=job.pk).update(heartbeat_at=now)
        enqueue(DRAFT_TASK, job.pk, queue="tests")
    active = OutwardAction.objects.filter(state__in=OutwardAction.ACTIVE)
    active.filter(updated_at__lt=now - ACTION_LIFETIME).update(
        state=OutwardAction.State.FAILED, reason="No worker finished it within an hour. Ask again."
    )
    for action_id in active.filter(updated_at__lt=now - REQUEUE_AFTER).values_list("pk", flat=True):
        enqueue(ACTION_TASK, action_id)
