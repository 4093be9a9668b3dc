"""A person's devices: adding one, and trying it."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from localdost.accounts.models import User
from localdost.accounts.tokens import digest_of
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_DEVICES
from reviews.features.notifications import ntfy, sessions, web_push
from reviews.features.notifications.addresses import checked_target
from reviews.features.notifications.sending import send
from reviews.models import Device, Notification

COOKIE = "localdost_device"  # outlives the session, so that signing in again resumes notifications
COOKIE_LIFE = timedelta(days=400)


def this_browser(request: HttpRequest) -> QuerySet[Device]:
    """Its subscription, if that is the signed-in person's."""
    digests = [request.COOKIES.get(COOKIE, ""), request.session.get(sessions.KEY, "")]
    return Device.objects.filter(user=request.user.pk, digest__in=digests)


def resume_browser(request: HttpRequest, user: User) -> None:
    """At a sign-in. Whoever sits at this browser now must not read somebody else's notifications."""
    if device := Device.objects.filter(digest=request.COOKIES.get(COOKIE, "")).first():
        if device.user_id == user.pk:
            sessions.hold(request, device)
        else:
            device.delete()


def forget_browsers(user: User, but: HttpRequest | None) -> None:
    kept = this_browser(but) if but else Device.objects.none()
    user.devices.filter(kind=Device.Kind.WEB_PUSH).exclude(pk__in=kept).delete()


def add_browser(user: User, name: str, endpoint: str, p256dh: str, auth: str) -> Device:
    web_push.check_subscription(endpoint, p256dh, auth)
    checked_target(endpoint)
    return _add(user, endpoint, kind=Device.Kind.WEB_PUSH, name=name, public_key=p256dh, secret=auth)


def add_topic(user: User, address: str, token: str = "", site: str = "") -> Device:
    address = ntfy.topic_address(address, token)
    name = f"ntfy on {checked_target(address).host}"[:80] + f" (…{address[-4:]})"
    return _add(user, address, kind=Device.Kind.NTFY, name=name, secret=token, site=site)


def _add(user: User, address: str, **details: str) -> Device:
    digest = digest_of(address)
    if user.devices.exclude(digest=digest).count() >= MAX_DEVICES:
        raise InputError(f"You have {MAX_DEVICES} devices already. Remove one first.")
    if Device.objects.filter(digest=digest).exclude(user=user).exists():
        raise InputError("Somebody else has added this address, so notifications go to it already.")
    device, _ = Device.objects.update_or_create(
        digest=digest, defaults={"user": user, "address": address, "error": "", **details}
    )
    return device


def set_digest(device: Device, wanted: bool) -> None:
    device.wants_digest = wanted
    device.save(update_fields=["wants_digest"])


def send_test(device: Device) -> None:
    news = Notification(
        key=f"test:{secrets.token_hex(4)}",
        title="Notifications work",
        body="This is how localdost will tell you that a change needs attention.",
        path=reverse("notifications"),
    )
    send(device, news)
