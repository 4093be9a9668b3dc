from functools import partial

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from reviews.models import StoredArtifact


@receiver(post_delete, sender=StoredArtifact)
def delete_file(instance: StoredArtifact, **details: object) -> None:
    from reviews.services.artifacts import storage

    transaction.on_commit(partial(storage().delete, instance.location))
