"""Work too small for a job: written in the transaction that causes it, and delivered at least once."""

import logging
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from localdost.base.queue import enqueue
from reviews.jobs.heartbeat import error_line
from reviews.models import OutboxMessage

Kind = OutboxMessage.Kind

FOR_A_DAY = tuple(min(2**attempt, 60) for attempt in range(29))
KEEP_KEYS = timedelta(days=14)  # GitHub redelivers a webhook for three days

logger = logging.getLogger(__name__)


class Policy(NamedTuple):
    handler: str  # a function of the message, by path, because the features import this package
    retry_minutes: tuple[int, ...] = FOR_A_DAY
    once_per_key: bool = False  # otherwise a repeated key makes its message due again


POLICIES: dict[str, Policy] = {
    Kind.SIGNAL: Policy("reviews.signals.send"),
    Kind.PUSH: Policy("reviews.features.notifications.sending.push", (2, 10, 30, 120)),
    # No retry: the dashboard has the same news, and a comment that is posted twice is worse.
    Kind.DRAFTS_ANSWER: Policy("reviews.features.drafts.answers.answer", ()),
    Kind.ACTION_ANSWER: Policy("reviews.features.publishing.replies.answer_action", ()),
    Kind.EVENT: Policy("reviews.features.github.delivery.handle_event", once_per_key=True),
    Kind.PUBLICATION: Policy("reviews.features.github.delivery.handle_publication"),
}
# These are delivered for one watch at a time and in order, by features/github/delivery.py.
GITHUB_KINDS = (Kind.EVENT, Kind.PUBLICATION)


class DeliveryFailed(Exception):
    """A handler's expected failure. Its text is stored, and may be shown."""

    def __init__(self, reason: str, retry: bool = True) -> None:
        super().__init__(reason)
        self.retry = retry


def add(kind: OutboxMessage.Kind, *payloads: str, **columns: Any) -> None:
    """A message for each payload. Call it inside the transaction that causes them."""
    if not payloads:
        return
    messages = [OutboxMessage(kind=kind, payload=payload, **columns) for payload in payloads]
    if POLICIES[kind].once_per_key:
        OutboxMessage.objects.bulk_create(messages, ignore_conflicts=True)
    else:
        OutboxMessage.objects.bulk_create(
            messages,
            update_conflicts=True,
            unique_fields=["kind", "key"],
            update_fields=["payload", "due_at", "attempts"],
        )
    wake(messages[0].watch_id if kind in GITHUB_KINDS else None)


def deliver_on_commit(kind: OutboxMessage.Kind, payload: str, **columns: Any) -> None:
    """This process makes the first attempt, so the message is stored as claimed. Workers make any others."""
    message = OutboxMessage(kind=kind, payload=payload, **columns)
    message.due_at, message.attempts = _retry_at(message), 1
    message.save()
    transaction.on_commit(partial(_deliver, message), robust=True)


def wake(github_watch_id: int | None) -> None:
    if github_watch_id:
        enqueue("reviews.tasks.deliver_github", github_watch_id, queue="chores")
    else:
        enqueue("reviews.tasks.deliver", queue="chores")


def due() -> QuerySet[OutboxMessage]:
    return OutboxMessage.objects.filter(due_at__lte=timezone.now())


def deliver_due() -> None:
    """New messages go first, so that a heap of retries delays no notification."""
    while message := due().exclude(kind__in=GITHUB_KINDS).order_by("attempts", "pk").first():
        attempt(message)


def attempt(message: OutboxMessage) -> None:
    """Books the next attempt before it makes this one. That claims the message, and outlives a crash."""
    unclaimed = _unchanged(message)
    message.due_at, message.attempts = _retry_at(message), message.attempts + 1
    if unclaimed.update(due_at=message.due_at, attempts=message.attempts):
        _deliver(message)


def sweep() -> None:
    """Wakes workers for retries, and for messages whose own wake-up was lost."""
    for watch_id in due().filter(kind__in=GITHUB_KINDS).values_list("watch", flat=True).distinct():
        wake(watch_id)
    if due().exclude(kind__in=GITHUB_KINDS).exists():
        wake(None)
    OutboxMessage.objects.filter(due_at=None, run=None, created_at__lt=timezone.now() - KEEP_KEYS).delete()


def _deliver(message: OutboxMessage) -> None:
    policy, error, retry = POLICIES[message.kind], "", False
    try:
        import_string(policy.handler)(message)
    except DeliveryFailed as failure:
        error, retry = error_line(str(failure)), failure.retry
    except Exception as failure:
        logger.exception("%s was not delivered.", message)
        error = f"localdost met an error of its own ({type(failure).__name__}). See the worker's log."
        retry = True
    if error or message.error:
        OutboxMessage.objects.filter(pk=message.pk).update(error=error)
    if retry and message.due_at:
        return
    if message.key and (error or policy.once_per_key):
        _unchanged(message).update(due_at=None, payload="")
    else:
        _unchanged(message).delete()


def _unchanged(message: OutboxMessage) -> QuerySet[OutboxMessage]:
    """Its row, unless it has since been claimed by another worker or added again."""
    return OutboxMessage.objects.filter(pk=message.pk, attempts=message.attempts, due_at=message.due_at)


def _retry_at(message: OutboxMessage) -> datetime | None:
    delays = POLICIES[message.kind].retry_minutes[message.attempts :]
    return timezone.now() + timedelta(minutes=delays[0]) if delays else None
