"""Delivers one repository's part of the outbox: its events first, then what is to be published.

One worker at a time holds a lease, so a tick is read before the comment is written, and no two post at once.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from pydantic import TypeAdapter

from reviews.engine.errors import InputError
from reviews.features.github import ci, commands, merges, pulls
from reviews.features.publishing import ticks
from reviews.features.publishing.service import publish
from reviews.jobs import outbox
from reviews.jobs.heartbeat import heartbeat
from reviews.models import OutboxMessage, Publication
from reviews.repos.mirror import verify_mirror_on_error
from watches.connections import repository_of
from watches.forges.github import events
from watches.forges.github.errors import GitHubError, Pause, Unavailable
from watches.forges.github.repository import Repository
from watches.inbox import back_off
from watches.models import GitHubLink

LEASE = timedelta(seconds=90)
BATCH_SIZE = 10  # then a busy repository goes to the back of the queue
EVENT: TypeAdapter[events.Event] = TypeAdapter(events.Event)
# A push that is handled during a pause would never be reviewed. CI's results serve a review asked for then.
NEED_NOT_WAIT = Q(kind=outbox.Kind.PUBLICATION) | Q(watch__paused=False) | Q(payload__contains='"kind":"ci"')


def deliver_batch(watch_id: int) -> None:
    """Leaves at once when another worker holds the lease: that one finds the new messages."""
    link = GitHubLink.objects.filter(pk=watch_id)
    for _ in range(BATCH_SIZE):
        if not _next_message(watch_id):
            return
        now = timezone.now()
        if not link.filter(busy_until__lte=now, resting_until__lte=now).update(busy_until=now + LEASE):
            return
        try:
            with heartbeat(lambda: link.update(busy_until=timezone.now() + LEASE)):
                if message := _next_message(watch_id):
                    outbox.attempt(message)
        finally:
            link.update(busy_until=timezone.now())
    outbox.wake(watch_id)


def _next_message(watch_id: int) -> OutboxMessage | None:
    due = outbox.due().filter(NEED_NOT_WAIT, watch=watch_id, kind__in=outbox.GITHUB_KINDS)
    return due.order_by("kind", "run", "pk").first()  # "event" sorts before "publication"


def handle_event(message: OutboxMessage) -> None:
    with _connected(message) as (link, repository):
        match event := EVENT.validate_json(message.payload):
            case events.PullChanged():
                pulls.reconcile(link, repository, event.number)
            case events.CommentChanged():
                ticks.on_comment(link, repository, event)
                commands.on_comment(link, repository, event.comment)
            case events.BranchMoved():
                merges.on_push(link, repository, event.branch)
            case events.CiFinished():
                ci.update_runs(link, repository, event.commit)
            case events.RerunAsked():
                pulls.rerun_from_button(link, event)


def handle_publication(message: OutboxMessage) -> None:
    """A refusal stands until the permissions change."""
    with _connected(message, retry_refusals=False) as (link, repository):
        publish(Publication.objects.get(run=message.run_id), link, repository)


@contextmanager
def _connected(
    message: OutboxMessage, retry_refusals: bool = True
) -> Iterator[tuple[GitHubLink, Repository]]:
    link = GitHubLink.objects.select_related("watch", "connection").get(watch=message.watch_id)
    try:
        with verify_mirror_on_error(link.watch.location):
            yield link, repository_of(link)
    except (GitHubError, InputError) as error:
        if isinstance(error, Pause):
            back_off(link, error)
        is_refusal = isinstance(error, GitHubError) and not isinstance(error, Unavailable | Pause)
        raise outbox.DeliveryFailed(str(error), retry=retry_refusals or not is_refusal) from None
