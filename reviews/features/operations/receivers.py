from django.dispatch import receiver

from reviews.signals import minute_passed


@receiver(minute_passed)
def trim_old_data(**details: object) -> None:
    from reviews.features.operations.retention import trim_when_due

    trim_when_due()
