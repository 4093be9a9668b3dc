"""The store for files that a run leaves. When it is full, the oldest make room."""

import re

from django.core.files import File
from django.db.models import QuerySet, Sum

from localdost.base.storage import storage
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_ARTIFACT_BYTES, MAX_RUN_BYTES, MAX_STORE_BYTES, MB
from reviews.models import Run, StoredArtifact, TestJob

NAME = r"\w[\w-]{0,80}\.[a-z0-9]{1,5}"


def keep(run: Run, name: str, content: "File[bytes]", job: TestJob | None = None) -> StoredArtifact:
    """Replaces the run's file of that name. Call it outside a transaction: the store may be slow, or fail."""
    if not re.fullmatch(NAME, name, re.ASCII):
        raise InputError(f"{name!r} cannot name a stored file. Use letters, digits and one suffix.")
    if content.size > MAX_ARTIFACT_BYTES:
        raise InputError(f"{name} is over {MAX_ARTIFACT_BYTES // MB} MB, so it was not kept.")
    # The row comes first, so that a crash leaves no file that nothing points to.
    artifact, _ = run.artifacts.update_or_create(name=name, defaults={"size": content.size, "job": job})
    try:
        storage().save(artifact.location, content)
    except OSError:
        artifact.delete()
        raise
    _trim(run.artifacts.all(), MAX_RUN_BYTES)
    _trim(StoredArtifact.objects.all(), MAX_STORE_BYTES)
    return artifact


def _trim(artifacts: QuerySet[StoredArtifact], limit: int) -> None:
    excess = artifacts.aggregate(total=Sum("size", default=0))["total"] - limit
    while excess > 0 and (oldest := artifacts.order_by("id").first()):
        excess -= oldest.size
        oldest.delete()
