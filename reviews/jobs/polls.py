"""Queues the polls of watches, which have workers of their own."""

from localdost.base.queue import POLLS, enqueue
from watches.health import claim_due_polls


def queue_poll(watch_id: int) -> None:
    enqueue("reviews.tasks.poll", watch_id, queue=POLLS)


def queue_due_polls() -> None:
    for watch_id in claim_due_polls():
        queue_poll(watch_id)
