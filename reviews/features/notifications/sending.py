"""Sends a notification to each device, through the outbox, which retries when a push service is busy."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.features.notifications import ntfy, sessions, web_push
from reviews.features.notifications.transport import NotDelivered
from reviews.jobs import outbox
from reviews.models import Device, Notification, OutboxMessage

GONE = (404, 410)


@transaction.atomic
def notify(news: Notification, devices: QuerySet[Device]) -> None:
    """Takes an unsaved row, and does nothing if its key was used before."""
    details = {name: getattr(news, name) for name in ("watch", "title", "body", "path", "urgency")}
    news, is_new = Notification.objects.get_or_create(key=news.key, defaults=details)
    if is_new:
        recipients = devices.filter(user__is_active=True).order_by("id").values_list("pk", flat=True)
        outbox.add(outbox.Kind.PUSH, *(f"{news.pk} {pk}" for pk in recipients), watch=news.watch)


def push(message: OutboxMessage) -> None:
    news_id, device_id = message.payload.split()
    if device := Device.objects.filter(pk=device_id).first():
        try:
            send(device, Notification.objects.get(pk=news_id))
        except NotDelivered as failure:
            raise outbox.DeliveryFailed(str(failure), retry=failure.may_pass) from None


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
