"""Keeps a GitHub watch working: its polls, permissions and settings, and checks that were left pending."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.features.publishing.requests import publish_open_runs, request_publication
from reviews.features.publishing.service import overtaken_runs
from reviews.jobs import outbox
from reviews.jobs.polls import queue_poll
from reviews.models import Run
from watches.connections import check_permissions, replace_token, repository_of
from watches.forges.github.polling import Cursor, Poll
from watches.inbox import poll_link
from watches.models import GitHubConnection, GitHubLink

RECHECK_PERMISSIONS_AFTER = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=7)


def finish_pending_checks() -> None:
    """Those that GitHub still shows as under way, though nothing is left that would update them."""
    pending = Run.objects.filter(publication__is_pending=True, is_testing=False).exclude(state__in=Run.ACTIVE)
    awaits_testers = Q(verdict__in=("needs_testing", "not_tested")) & ~Exists(
        overtaken_runs().filter(pk=OuterRef("pk"))
    )
    for run in pending.exclude(awaits_testers).exclude(outbox__kind=outbox.Kind.PUBLICATION):
        request_publication(run)


def poll(link: GitHubLink) -> None:
    poll_link(link)
    is_due = link.permissions_checked_at < timezone.now() - RECHECK_PERMISSIONS_AFTER
    if is_due and (link.missing_permissions or _given_up(link)):
        recheck(link)


def recheck(link: GitHubLink) -> list[str]:
    """The permissions that are missing. Once those to write are there, what was refused is published."""
    missing = check_permissions(link)
    if not any(name.endswith("write") for name in missing):
        for run in _given_up(link):
            request_publication(run)
    return missing


def use_new_token(connection: GitHubConnection, token: str) -> None:
    """The next poll of each watch tests it, and publishes what the old one could not."""
    replace_token(connection, token)
    connection.links.update(permissions_checked_at=timezone.now() - RECHECK_PERMISSIONS_AFTER)
    for watch_id in connection.links.values_list("pk", flat=True):
        queue_poll(watch_id)


def use_webhook_secret(connection: GitHubConnection, secret: str) -> None:
    connection.webhook_secret = secret
    connection.save(update_fields=["webhook_secret"])


def remove_connection(connection: GitHubConnection) -> None:
    if connection.links.exists():
        raise InputError("Watches still use this connection. Remove them first.")
    connection.delete()


def save_settings(link: GitHubLink, changes: Mapping[str, Any]) -> None:
    """Branches that become watched are taken as they stand: only later pushes are reviewed."""
    for name, value in changes.items():
        setattr(link, name, value)
    tips = {}
    if "merge_branches" in changes:
        found = Poll(repository_of(link), Cursor()).branches(link.merge_patterns)
        tips = {tip.branch: tip.commit for tip in found}
    if changes.get("publish"):
        check_permissions(link)
    with transaction.atomic():
        row = GitHubLink.objects.filter(pk=link.pk)
        # A worker may have moved a tip while GitHub was being asked.
        for known in row.select_for_update(no_key=True).values_list("branch_tips", flat=True):
            row.update(**changes, branch_tips=tips | known)
        if changes.get("publish"):
            publish_open_runs(link)


def _given_up(link: GitHubLink) -> list[Run]:
    failed = link.watch.outbox.filter(kind=outbox.Kind.PUBLICATION, due_at=None)
    stuck = Run.objects.filter(pk__in=failed.values("run"))
    wanted = Q(subject__latest_run=F("pk")) | Q(publication__is_pending=True)
    return list(stuck.filter(wanted, created_at__gt=timezone.now() - GIVE_UP_AFTER))
