"""Ends what a watch still shows as pending on GitHub, since nothing will once the watch is gone."""

import logging
import time

from django.utils import timezone

from reviews.publish.github import external_id
from reviews.services.github.turn import LEASE
from watches.connections import repository_of
from watches.github.checks import Check, end_pending_statuses, put_check_run
from watches.github.errors import GitHubError
from watches.models import GitHubLink

logger = logging.getLogger(__name__)

WAIT_FOR_TURN_SECONDS = 15
WHY = "The watch was removed before this ended"


def end_checks(link: GitHubLink) -> str:
    """Returns a warning if some stay pending: a revoked token must not keep a watch from being removed."""
    _keep_workers_out(link)
    runs = list(link.watch.runs.filter(publication__is_pending=True))
    try:
        for run in runs:
            repository = repository_of(link)
            if link.connection.is_app:
                check = Check(run.head_commit, external_id(run), "cancelled", WHY, "No result will follow.")
                put_check_run(repository, check)
            else:
                end_pending_statuses(repository, run.head_commit, WHY)
    except GitHubError as error:
        warning = f"Some of its checks may stay pending on GitHub until the next push. {error}"
        logger.warning("%s is removed. %s", link.full_name, warning)
        return warning
    return ""


def _keep_workers_out(link: GitHubLink) -> None:
    """No new turn starts, and the one under way may end, so that none writes "pending" after us."""
    row, deadline = GitHubLink.objects.filter(pk=link.pk), time.monotonic() + WAIT_FOR_TURN_SECONDS
    row.update(resting_until=timezone.now() + LEASE)
    while row.filter(busy_until__gt=timezone.now()).exists() and time.monotonic() < deadline:
        time.sleep(0.1)
