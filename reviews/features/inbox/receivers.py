from collections.abc import Collection

from django.db.models.signals import post_save
from django.dispatch import receiver

from reviews.models import Run, Subject


@receiver(post_save, sender=Run)
def copy_verdict(
    instance: Run, created: bool, update_fields: Collection[str] | None, **details: object
) -> None:
    """Inside the run's own transaction, so that the inbox never disagrees with the run."""
    if update_fields is None or "verdict" in update_fields:
        subject = Subject.objects.filter(pk=instance.subject_id)
        (subject if created else subject.filter(latest_run=instance)).update(verdict=instance.verdict)
