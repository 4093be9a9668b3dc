"""A watch leaves its connection, for good or for another. Nothing may stay pending on GitHub after that."""

import logging
import time

from django.db import transaction
from django.utils import timezone

from reviews.features.github.delivery import LEASE
from reviews.features.publishing.requests import publish_open_runs
from reviews.features.publishing.service import external_id
from reviews.jobs import outbox
from reviews.models import Publication
from watches.connections import repository_of
from watches.forges.github.checks import Check, end_pending_statuses, put_check_run
from watches.forges.github.errors import GitHubError
from watches.models import GitHubLink

logger = logging.getLogger(__name__)

WAIT_FOR_LEASE_SECONDS = 15
REMOVED = "The watch was removed before this ended"
MOVED = "The watch moved to another connection before this ended"
PICKED = ("connection", "token", "token_expires_at", "missing_permissions", "publish")


def switch_connection(link: GitHubLink, picked: GitHubLink) -> None:
    """The new connection publishes the open runs afresh, unless it is to post nothing."""
    changes = {name: getattr(picked, name) for name in PICKED}
    forgotten: dict[str, object] = {}
    if picked.connection != link.connection:
        # Any token can finish another's status, but only an App can finish its own check.
        if picked.publish and not (link.connection.is_app or picked.connection.is_app):
            _keep_workers_out(link)
        else:
            end_checks(link, MOVED)
            forgotten = {"is_pending": False, "check_digest": ""}
        changes["resting_until"] = timezone.now()
    with transaction.atomic():
        GitHubLink.objects.filter(pk=link.pk).update(**changes)
        Publication.objects.filter(run__watch=link.pk).update(**forgotten)
        if forgotten:  # the old connection's failures
            publications = link.watch.outbox.filter(kind=outbox.Kind.PUBLICATION)
            publications.filter(due_at=None).delete()
            publications.update(error="")
        publish_open_runs(link)


def end_checks(link: GitHubLink, why: str = REMOVED) -> str:
    """Returns a warning if some stay pending: a revoked token must not keep a watch from being removed."""
    _keep_workers_out(link)
    runs = list(link.watch.runs.filter(publication__is_pending=True))
    try:
        for run in runs:
            repository = repository_of(link)
            if link.connection.is_app:
                check = Check(run.head_commit, external_id(run), "cancelled", why, "No result will follow.")
                put_check_run(repository, check)
            else:
                end_pending_statuses(repository, run.head_commit, why)
    except GitHubError as error:
        warning = f"Some of its checks may stay pending on GitHub until the next push. {error}"
        logger.warning("%s left %s. %s", link.full_name, link.connection, warning)
        return warning
    return ""


def _keep_workers_out(link: GitHubLink) -> None:
    """No new delivery starts, and the one under way may end, so that none writes "pending" after us."""
    row, deadline = GitHubLink.objects.filter(pk=link.pk), time.monotonic() + WAIT_FOR_LEASE_SECONDS
    row.update(resting_until=timezone.now() + LEASE)
    while row.filter(busy_until__gt=timezone.now()).exists() and time.monotonic() < deadline:
        time.sleep(0.1)
