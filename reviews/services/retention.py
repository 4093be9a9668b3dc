"""Removes what is bulky and old. Runs, reviews, ticks, notes, drafts and memory are never touched."""

import time
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from localdost.locks import locked
from localdost.paths import home
from reviews.models import DraftJob, Stage, StoredArtifact, TestJob
from reviews.repos.mirror import mirror_path
from reviews.runner.files import remove_tree
from reviews.services.artifacts import storage
from watches.models import Watch

TRIM_EVERY = timedelta(days=1)
UNWATCHED_MIRROR_LIFE = timedelta(days=30)


def trim_when_due() -> None:
    """Once a day for each data folder, since each has mirrors of its own."""
    marker = Path(home("trimmed"))
    if not marker.exists() or _age(marker) > TRIM_EVERY:
        marker.touch()
        trim()


def trim() -> None:
    now = timezone.now()
    if settings.LOCALDOST_KEEP_DAYS:
        cutoff = now - timedelta(days=settings.LOCALDOST_KEEP_DAYS)
        _trim_artifacts(cutoff)
        Stage.objects.filter(finished_at__lt=cutoff).exclude(log="").update(log="")
        for job in (TestJob, DraftJob):
            job.objects.filter(heartbeat_at__lt=cutoff).exclude(log="").update(log="")
    Session.objects.filter(expire_date__lt=now).delete()
    _trim_mirrors()


def _trim_artifacts(cutoff: datetime) -> None:
    store = storage()
    for artifact in list(StoredArtifact.objects.filter(run__created_at__lt=cutoff)):
        # An old run's tests may have been repeated since.
        if not store.exists(artifact.location) or store.get_modified_time(artifact.location) < cutoff:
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
