"""A worker's turn with one repository: stored events first, then what is to be published.

One worker at a time has it, so a tick is read before the comment is written, and no two post at once.
"""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db.models import F, Q
from django.utils import timezone
from pydantic import TypeAdapter

from reviews.engine.errors import InputError
from reviews.features.github import ci, commands, merges, pulls
from reviews.features.publishing import ticks
from reviews.features.publishing.requests import queue_turn
from reviews.features.publishing.service import publish
from reviews.jobs.heartbeat import error_line, heartbeat
from reviews.models import Publication
from reviews.repos.mirror import verify_mirror_on_error
from watches.connections import repository_of
from watches.forges.github import events
from watches.forges.github.errors import GitHubError, Pause, Unavailable
from watches.forges.github.repository import Repository
from watches.inbox import rest
from watches.models import Delivery, GitHubLink

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=90)
MAX_ATTEMPTS = 30  # about a day
LONGEST_WAIT_MINUTES = 60
CHORES_IN_A_TURN = 10  # then a busy repository goes to the back of the queue
EVENT: TypeAdapter[events.Event] = TypeAdapter(events.Event)
# A push that is handled during a pause would never be reviewed. CI's results serve a review asked for then.
NEED_NOT_WAIT = Q(link__watch__paused=False) | Q(event__contains='"kind":"ci"')

Work = Callable[[GitHubLink, Repository], None]


def take_turn(link_id: int) -> None:
    """The queue's task. It leaves at once when another worker has the turn: that one finds the new work."""
    row = GitHubLink.objects.filter(pk=link_id)
    for _ in range(CHORES_IN_A_TURN):
        if not _next_chore(link_id):
            return
        now = timezone.now()
        if not row.filter(busy_until__lte=now, resting_until__lte=now).update(busy_until=now + LEASE):
            return
        try:
            with heartbeat(lambda: row.update(busy_until=timezone.now() + LEASE)):
                if (found := _next_chore(link_id)) and (
                    link := row.select_related("watch", "connection").first()
                ):
                    _attempt(link, *found)
        finally:
            row.update(busy_until=timezone.now())
    queue_turn(link_id)


def _next_chore(link_id: int) -> tuple[Delivery | Publication, Work] | None:
    now = timezone.now()
    if (
        delivery := Delivery.objects.filter(NEED_NOT_WAIT, link=link_id, due_at__lte=now)
        .order_by("pk")
        .first()
    ):
        return delivery, partial(_handle, delivery)
    if publication := Publication.objects.filter(run__watch=link_id, due_at__lte=now).order_by("pk").first():
        return publication, partial(publish, publication)
    return None


def _attempt(link: GitHubLink, chore: Delivery | Publication, work: Work) -> None:
    """The next try is booked before this one starts, so a crash needs no handling of its own."""
    row = type(chore).objects.filter(pk=chore.pk)
    is_last = chore.attempts + 1 >= MAX_ATTEMPTS
    retry_at = timezone.now() + timedelta(minutes=min(2**chore.attempts, LONGEST_WAIT_MINUTES))
    row.update(due_at=None if is_last else retry_at, attempts=F("attempts") + 1)
    still_booked = row.filter(due_at=retry_at)  # not so when it was asked for again meanwhile
    try:
        with verify_mirror_on_error(link.watch.location):
            work(link, repository_of(link))
    except (GitHubError, InputError) as error:
        row.update(error=error_line(str(error)))
        if isinstance(error, Pause):
            rest(link, error)
        elif (
            isinstance(error, GitHubError)
            and not isinstance(error, Unavailable)
            and isinstance(chore, Publication)
        ):
            still_booked.update(due_at=None)  # a refusal stands until the permissions change
    except Exception as error:
        logger.exception("%s of %s failed.", chore, link)
        row.update(error=f"localdost met an error of its own ({type(error).__name__}). See the worker's log.")
    else:
        still_booked.update(due_at=None)
        row.update(attempts=0, error="")


def _handle(delivery: Delivery, link: GitHubLink, repository: Repository) -> None:
    match event := EVENT.validate_json(delivery.event):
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
    row = Delivery.objects.filter(pk=delivery.pk)
    row.filter(key="").delete()
    row.update(event="")
