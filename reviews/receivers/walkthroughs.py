from django.dispatch import receiver

from reviews.signals import minute_passed


@receiver(minute_passed)
def sweep_walkthroughs(**details: object) -> None:
    from reviews.services.walkthroughs.jobs import sweep

    sweep()
