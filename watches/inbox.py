"""Webhooks and polls both end here, as events. Whoever receives `events_received` does the work."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from watches.connections import repository_of
from watches.forges.github.errors import Pause, Refused, Unavailable
from watches.forges.github.events import BranchMoved, CommentChanged, Event, event_of
from watches.forges.github.polling import Cursor, Poll
from watches.forges.github.repository import READ_ACTIONS
from watches.models import GitHubConnection, GitHubLink, Watch
from watches.signals import events_received


def receive_webhook(connection: GitHubConnection, delivery_id: str, name: str, payload: Any) -> None:
    """Takes a payload whose signature was checked. Raises ValueError on one that makes no sense."""
    now = timezone.now()
    if not connection.last_webhook_at or connection.last_webhook_at < now - timedelta(minutes=1):
        GitHubConnection.objects.filter(pk=connection.pk).update(last_webhook_at=now)  # a burst writes once
    match event_of(name, payload), payload:
        case event, {"repository": {"id": int(repository_id)}} if event and 0 < repository_id < 2**63:
            # A paused watch catches up by polling when it resumes.
            links = connection.links.filter(repository_id=repository_id, watch__paused=False)
            for link in links.select_related("watch"):
                deliver(link, [event], key=f"hook:{delivery_id[:80]}" if delivery_id else "")


def poll_link(link: GitHubLink) -> None:
    """Raises GitHubError. The cursor moves only together with the events that it passed."""
    if (seconds := (link.resting_until - timezone.now()).total_seconds()) > 0:
        raise Unavailable(
            "GitHub gave no answer, or its rate limit was reached. "
            f"It is asked again in about {seconds // 60 + 1:.0f} min."
        )
    try:
        poll = Poll(repository_of(link), Cursor.model_validate(link.cursor))
        if info := poll.info():
            link.full_name, link.watch.default_branch = info.full_name, info.default_branch
        events = [
            *poll.pulls(),
            *poll.comments(),
            *poll.branches(link.merge_patterns),
            *_ci_events(link, poll),
        ]
    except Pause as pause:
        back_off(link, pause)
        raise
    link.cursor = poll.cursor.model_dump(mode="json")
    with transaction.atomic():
        link.save(update_fields=["cursor", "full_name"])
        Watch.objects.filter(pk=link.pk).update(default_branch=link.watch.default_branch)
        deliver(link, events)


def _ci_events(link: GitHubLink, poll: Poll) -> list[Event]:
    if READ_ACTIONS in link.missing_permissions:
        return []
    try:
        return poll.workflow_runs()
    except Refused:  # reviews go on without CI; the watch's page names the permission
        link.missing_permissions = [*link.missing_permissions, READ_ACTIONS]
        link.save(update_fields=["missing_permissions"])
        return []


def deliver(link: GitHubLink, events: Iterable[Event], key: str = "") -> None:
    if wanted := [event for event in events if _matters(link, event)]:
        events_received.send(GitHubLink, link=link, events=wanted, key=key)


def _matters(link: GitHubLink, event: Event) -> bool:
    """People's conversations are not ours to store."""
    if isinstance(event, CommentChanged):
        return event.comment.body.lstrip().lower().startswith(("/localdost", "<!-- localdost:"))
    if isinstance(event, BranchMoved):
        may_be_watched = link.merge_branches or event.branch == link.watch.default_branch
        return bool(may_be_watched) and link.branch_tips.get(event.branch) != event.commit
    return True


def back_off(link: GitHubLink, pause: Pause) -> None:
    """A token's limit holds for all of its repositories, and an App's for all of an account's."""
    link.resting_until = timezone.now() + timedelta(seconds=pause.seconds)
    sharing = link.connection.links.all()
    if link.connection.is_app:
        sharing = sharing.filter(full_name__istartswith=link.full_name.partition("/")[0] + "/")
    sharing.update(resting_until=link.resting_until)
