"""The one-time link that creates the owner, in place of a default password."""

import secrets

from django.db import IntegrityError, transaction
from django.utils.crypto import constant_time_compare

from localdost.accounts.models import Role, User
from localdost.base.keys import forget_key, key

KEY_NAME = "owner-setup"


def has_owner() -> bool:
    return User.objects.filter(role=Role.OWNER).exists()


def setup_token() -> str | None:
    return None if has_owner() else key(KEY_NAME, lambda: secrets.token_urlsafe(24))


def is_setup_token(candidate: str) -> bool:
    token = setup_token()
    return token is not None and constant_time_compare(candidate, token)


def create_owner(username: str, password: str) -> User | None:
    """None when somebody else used the link a moment earlier."""
    try:
        with transaction.atomic():
            owner = User.objects.create_user(username, password, Role.OWNER)
    except IntegrityError:
        return None
    forget_key(KEY_NAME)
    return owner
