"""A browser gets notifications only while it is signed in. Its session names its subscription."""

from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from reviews.models import Device

KEY = "device"
SIGNED_OUT = "That browser is signed out. Sign in there, and it gets notifications again."


def hold(request: HttpRequest, device: Device) -> None:
    if request.session.get(KEY) != device.digest:
        request.session[KEY] = device.digest
    row = Device.objects.filter(pk=device.pk)
    if not device.needs_session:
        row.update(needs_session=True)
    if device.error == SIGNED_OUT:
        row.update(error="")


def is_signed_out(device: Device) -> bool:
    """A session can end with nobody being told: it expires, or a restore leaves it out."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    return device.needs_session and all(each.get_decoded().get(KEY) != device.digest for each in sessions)
