import logging
from functools import partial

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from localdost.base.storage import storage
from reviews.models import StoredArtifact

logger = logging.getLogger(__name__)


@receiver(post_delete, sender=StoredArtifact)
def delete_file(instance: StoredArtifact, **details: object) -> None:
    transaction.on_commit(partial(_delete, instance.location))


def _delete(name: str) -> None:
    try:
        storage().delete(name)
    except OSError as error:
        logger.error("%s is no longer used, but is still in the artifact store: %s", name, error)
