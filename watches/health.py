"""When a watch is polled, and how that went."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from watches.models import Watch

# The scheduler's minute is not exact, and a poll that is due a moment after it would wait for the next.
SCHEDULER_SLACK = timedelta(seconds=35)


def claim_due_polls() -> list[int]:
    """The ids of the watches to poll now. Two callers never get the same one."""
    now = timezone.now()
    due = Watch.objects.filter(Q(next_poll_at=None) | Q(next_poll_at__lte=now), paused=False)
    return [
        pk
        for pk, minutes in list(due.values_list("pk", "poll_minutes"))
        if due.filter(pk=pk).update(next_poll_at=now + timedelta(minutes=minutes) - SCHEDULER_SLACK)
    ]


def record_poll(watch: Watch) -> None:
    Watch.objects.filter(pk=watch.pk).update(polled_at=timezone.now(), error="")


def record_error(watch: Watch, message: str) -> None:
    Watch.objects.filter(pk=watch.pk).update(error=message, error_at=timezone.now())


def back_off_if_failing(watch: Watch, delay: timedelta) -> None:
    until = timezone.now() + delay
    Watch.objects.filter(pk=watch.pk, next_poll_at__lt=until).exclude(error="").update(next_poll_at=until)
