"""API tokens. Only a digest is stored, so a token is seen once, when it is made."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone

from localdost.accounts.models import ApiToken, User

PREFIX = "ldt_"
USE_RECORDED_EVERY = timedelta(minutes=5)  # so that most reads write nothing


def digest_of(secret: str) -> str:
    """A fast hash is enough for a long random secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, name: str, read_only: bool = False) -> tuple[ApiToken, str]:
    if (held := user.tokens.count()) >= settings.MAX_TOKENS:
        raise ValidationError(f"You have {held} tokens already. Revoke one first.")
    secret = PREFIX + secrets.token_hex(24)
    token = user.tokens.create(name=name, read_only=read_only, digest=digest_of(secret), ending=secret[-4:])
    return token, secret


def use_token(secret: str) -> ApiToken | None:
    known = ApiToken.objects.filter(digest=digest_of(secret))
    token, now = known.filter(user__is_active=True).select_related("user").first(), timezone.now()
    if token and (not token.last_used_at or now - token.last_used_at > USE_RECORDED_EVERY):
        known.update(last_used_at=now)
    return token
