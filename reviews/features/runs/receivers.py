import logging
from functools import partial

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from localdost.base.storage import storage
from reviews.models import Run, StoredArtifact
from reviews.signals import announce, evidence_added, summary_outdated

logger = logging.getLogger(__name__)


@receiver(post_delete, sender=StoredArtifact)
def delete_file(instance: StoredArtifact, **details: object) -> None:
    transaction.on_commit(partial(_delete, instance.location))


def _delete(name: str) -> None:
    try:
        storage().delete(name)
    except OSError as error:
        logger.error("%s is no longer used, but is still in the artifact store: %s", name, error)


@receiver(summary_outdated)
@transaction.atomic
def assess_again(run: Run, **details: object) -> None:
    from reviews.features.runs.evidence import lock_change, refresh_summary
    from reviews.features.runs.history import refresh_failures

    lock_change(run)
    refresh_failures(run.subject)
    before = run.verdict, run.verdict_reason
    refresh_summary(run)
    if (run.verdict, run.verdict_reason) != before and run.subject.latest_run_id == run.pk:
        announce(evidence_added, run)
