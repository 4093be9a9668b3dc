"""Telling each device once, and again later if its service was busy."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from localdost.base.queue import enqueue
from reviews.features.notifications import ntfy, sessions, web_push
from reviews.features.notifications.transport import NotDelivered
from reviews.models import Device, Notification, PendingPush

RETRY_MINUTES = (2, 10, 30, 120)
GONE = (404, 410)


@transaction.atomic
def notify(news: Notification, devices: QuerySet[Device]) -> None:
    """Takes an unsaved row, and does nothing if its key was used before."""
    details = {name: getattr(news, name) for name in ("watch", "title", "body", "path", "urgency")}
    news, is_new = Notification.objects.get_or_create(key=news.key, defaults=details)
    if is_new:
        recipients = devices.filter(user__is_active=True).order_by("id").values_list("pk", flat=True)
        PendingPush.objects.bulk_create(PendingPush(notification=news, device_id=pk) for pk in recipients)
        queue_due()


def queue_due() -> None:
    if PendingPush.objects.filter(due_at__lte=timezone.now()).exists():
        enqueue("reviews.features.notifications.sending.send_due", queue="chores")


def send_due() -> None:
    due = PendingPush.objects.filter(due_at__lte=timezone.now()).select_related("device", "notification")
    for push in due.order_by("id"):
        row = PendingPush.objects.filter(pk=push.pk)
        is_last = push.attempts >= len(RETRY_MINUTES)
        # The next try is booked first: that claims the row, and outlives a worker that dies.
        unclaimed = row.filter(attempts=push.attempts)
        if is_last:
            is_ours = unclaimed.delete()[0]
        else:
            later = timezone.now() + timedelta(minutes=RETRY_MINUTES[push.attempts])
            is_ours = unclaimed.update(attempts=F("attempts") + 1, due_at=later)
        if not is_ours:
            continue
        try:
            send(push.device, push.notification)
        except NotDelivered as failure:  # it is on the device's row
            if failure.may_pass:
                continue
        row.delete()


def send(device: Device, news: Notification) -> None:
    """Records how it went, and removes a subscription that its push service has ended."""
    row = Device.objects.filter(pk=device.pk)
    try:
        if not device.address:
            raise NotDelivered("The key that encrypted its address is lost. Remove it and add it again.")
        if sessions.is_signed_out(device):
            raise NotDelivered(sessions.SIGNED_OUT)
        (ntfy if device.kind == Device.Kind.NTFY else web_push).send(device, news)
    except NotDelivered as failure:
        if device.kind == Device.Kind.WEB_PUSH and failure.status in GONE:
            row.delete()
            raise NotDelivered(
                "That browser has ended its subscription. Turn notifications on again."
            ) from None
        row.update(error=str(failure))
        raise
    row.update(error="", sent_at=timezone.now())
