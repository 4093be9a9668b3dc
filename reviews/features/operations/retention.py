"""Removes what is bulky and old. Runs, reviews, ticks, notes, drafts and memory are never touched."""

import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import F, Q
from django.utils import timezone
from django_q.models import Failure

from localdost.base.locks import locked
from localdost.base.paths import home
from localdost.base.storage import storage
from reviews.models import DraftJob, Stage, StoredArtifact, Subject, TestJob
from reviews.repos.commits import release_commits
from reviews.repos.git import GitError
from reviews.repos.mirror import mirror_path
from reviews.repos.scratch import remove_tree
from watches.models import Watch

TRIM_EVERY = timedelta(days=1)
FAILED_TASK_LIFE = timedelta(days=30)
UNWATCHED_MIRROR_LIFE = timedelta(days=30)
OF_OPEN_CHANGE = Q(run__subject__in=Subject.open_changes())

logger = logging.getLogger(__name__)


def trim_when_due() -> None:
    """Once a day for each data folder, since each has mirrors of its own."""
    marker = Path(home("trimmed"))
    if not marker.exists() or _age(marker) > TRIM_EVERY:
        marker.touch()
        trim()


def trim() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Failure.objects.filter(stopped__lt=now - FAILED_TASK_LIFE).delete()
    _trim_mirrors()
    if settings.LOCALDOST_KEEP_DAYS:
        cutoff = now - timedelta(days=settings.LOCALDOST_KEEP_DAYS)
        Stage.objects.filter(finished_at__lt=cutoff).exclude(Q(log="") | OF_OPEN_CHANGE).update(log="")
        for job in (TestJob, DraftJob):
            job.objects.filter(heartbeat_at__lt=cutoff).exclude(Q(log="") | OF_OPEN_CHANGE).update(log="")
        _trim_commits(cutoff)
        _trim_artifacts(cutoff)  # last, since a store that is down ends the round


def _trim_commits(cutoff: datetime) -> None:
    """A GitHub watch's mirror holds a ref for each commit that was ever reviewed."""
    for watch in Watch.objects.filter(source=Watch.Source.GITHUB):
        is_open = Q(trigger="pr_check", subject__closed_at=None, subject__latest_run=F("pk"))
        is_newest = Q(pk__in=watch.runs.order_by("-pk").values("pk")[:1])  # or all history would go
        runs = watch.runs.filter(Q(created_at__gte=cutoff) | is_open | is_newest)
        try:
            release_commits(watch.location, set(chain(*runs.values_list("base_commit", "head_commit"))))
        except GitError as error:  # the next fetch mends a damaged mirror
            logger.warning("The mirror of watch %s was not trimmed: %s", watch.pk, error)


def _trim_artifacts(cutoff: datetime) -> None:
    is_current = OF_OPEN_CHANGE & Q(run__head_commit=F("run__subject__latest_run__head_commit"))
    for artifact in list(StoredArtifact.objects.filter(run__created_at__lt=cutoff).exclude(is_current)):
        with suppress(FileNotFoundError):
            if storage().get_modified_time(artifact.location) >= cutoff:
                continue  # an old run's tests were repeated
        artifact.delete()


def _trim_mirrors() -> None:
    """Those that `--repo URL` made, or that a watch left when it was removed on another machine."""
    watched = {mirror_path(location) for location in Watch.objects.values_list("location", flat=True)}
    for folder in Path(home("mirrors")).glob("*.git"):
        lock = Path(f"{folder}.lock")  # each fetch writes it anew
        if str(folder) not in watched and _age(lock if lock.exists() else folder) > UNWATCHED_MIRROR_LIFE:
            with locked(str(lock)):
                remove_tree(str(folder))


def _age(path: Path) -> timedelta:
    return timedelta(seconds=time.time() - path.stat().st_mtime)
