"""Recovers from crashes: requeues the jobs of dead workers, and replaces the messages that a broker lost."""

from datetime import timedelta

from django.db.models.functions import Now

from localdost.base.queue import QUEUES, messages_waiting
from reviews.jobs import outbox
from reviews.jobs.kinds import KINDS, kinds_in
from reviews.jobs.lifecycle import requeue, wake_worker

ABANDONED_AFTER = timedelta(seconds=90)
WORKER_STOPPED = "The worker stopped twice during this. Check its memory and its log, then try again."


def sweep() -> None:
    """Safe to run on several machines at once."""
    for kind in KINDS:
        abandoned = kind.running().filter(heartbeat_at__lt=Now() - ABANDONED_AFTER)
        requeue(kind, abandoned, WORKER_STOPPED)
    for queue in QUEUES:
        _replace_messages(queue)
    outbox.sweep()


def _replace_messages(queue: str) -> None:
    """A queue with no job gets one too, and by taking it shows that it has a worker."""
    if (waiting := messages_waiting(queue)) is not None:
        jobs = sum(kind.queued().count() for kind in kinds_in(queue))
        for _ in range(max(jobs, 1) - waiting):
            wake_worker(queue)
