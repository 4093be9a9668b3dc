"""Limits wrong passwords by username and by address.

A browser that has signed in before is counted by itself, so a stranger cannot lock its person out.
"""

import ipaddress
import math
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.crypto import salted_hmac

from localdost.accounts.models import PasswordAttempt, User

WINDOW = timedelta(minutes=15)
KNOWN_BROWSER = "localdost_browser"
KNOWN_FOR = timedelta(days=365)


@contextmanager
def password_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Counts as a wrong password if the block raises. Past a limit, the block does not run."""
    # The database decides which spellings name one person, so all of them share a counter.
    user = User.objects.filter(username__iexact=username).first()
    name = user.username if user else username.lower()
    if browser := user and request.get_signed_cookie(
        KNOWN_BROWSER, None, user.get_session_auth_hash(), KNOWN_FOR
    ):
        limits = {_counter("browser", browser): settings.MAX_WRONG_PASSWORDS}
    else:
        limits = {
            _counter("username", name): settings.MAX_WRONG_PASSWORDS,
            _counter("address", _address(request)): settings.MAX_WRONG_PASSWORDS_FROM_ADDRESS,
        }
    recorded = _record(limits)
    yield
    PasswordAttempt.objects.filter(pk__in=recorded).delete()


@transaction.atomic
def _record(limits: dict[str, int]) -> list[int]:
    """Before the slow check, so that attempts made at the same moment count too."""
    now = timezone.now()
    PasswordAttempt.objects.filter(at__lte=now - WINDOW).delete()
    for counter, limit in limits.items():
        times = PasswordAttempt.objects.filter(counter=counter).order_by("-at").values_list("at", flat=True)
        if oldest := times[limit - 1 : limit].first():
            minutes = math.ceil((oldest + WINDOW - now) / timedelta(minutes=1))
            raise ValidationError(
                f"Too many wrong passwords. Try again in {minutes} minute{pluralize(minutes)}.", "limit"
            )
    return [PasswordAttempt.objects.create(counter=counter).pk for counter in limits]


def forget_attempts(user: User) -> None:
    PasswordAttempt.objects.filter(counter=_counter("username", user.username)).delete()


def remember_browser(response: HttpResponse, user: User) -> None:
    response.set_signed_cookie(
        KNOWN_BROWSER,
        secrets.token_hex(16),
        salt=user.get_session_auth_hash(),  # so that a new password forgets every browser
        max_age=KNOWN_FOR,
        httponly=True,
        samesite="Strict",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def _counter(kind: str, value: str) -> str:
    return salted_hmac(kind, value, algorithm="sha256").hexdigest()


def _address(request: HttpRequest) -> str:
    """Behind an HTTPS proxy, the address that the proxy added last. The rest is the caller's word."""
    peer: str = request.META["REMOTE_ADDR"]
    if settings.SECURE_PROXY_SSL_HEADER and not ipaddress.ip_address(peer).is_global:
        return request.headers.get("X-Forwarded-For", peer).rpartition(",")[2].strip()
    return peer
