"""Inviting people, changing what they may do, and letting them back in. Refusals are ValidationError."""

import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from localdost.accounts.attempts import forget_attempts
from localdost.accounts.models import Invite, User
from localdost.accounts.tokens import digest_of
from localdost.base.links import link_to

INVITE_LIFE = timedelta(days=7)

# user, request: every browser of theirs is signed out, but the one that sent the request, if any.
password_changed = Signal()


def open_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(expires_at__gt=timezone.now()).order_by("-id")


def invite(role: str, note: str = "", site: str = "") -> tuple[Invite, str]:
    """The invite and its link, which is not stored."""
    secret, now = secrets.token_urlsafe(24), timezone.now()
    Invite.objects.filter(expires_at__lte=now).delete()
    made = Invite.objects.create(role=role, note=note, digest=digest_of(secret), expires_at=now + INVITE_LIFE)
    return made, link_to(reverse("join", args=[secret]), site)


def find_invite(secret: str) -> Invite | None:
    return open_invites().filter(digest=digest_of(secret)).first()


def accept(invite: Invite, username: str, password: str) -> User:
    user = User(username=username, role=invite.role)
    user.set_password(password)  # slow, so before the write lock is taken
    try:
        with transaction.atomic():
            if not open_invites().filter(pk=invite.pk).delete()[0]:
                raise ValidationError("This link was used a moment ago. Ask the owner for a new one.")
            user.save()
    except IntegrityError:
        raise ValidationError("That username is taken. Choose another.") from None
    return user


def change_role(person: User, role: str) -> None:
    if person.is_owner:
        raise ValidationError("The owner's role cannot be changed.")
    person.role = role
    person.save(update_fields=["role"])


def remove_person(person: User) -> None:
    """Their sessions, tokens and devices go too. What they marked stays, under their name."""
    if person.is_owner:
        raise ValidationError("The owner cannot be removed.")
    person.delete()


def find_person(username: str) -> User:
    if person := User.objects.filter(username__iexact=username).first():
        return person
    known = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
    advice = f"The usernames are: {known}." if known else "Run `localdost serve` to create the first account."
    raise ValidationError(f"Nobody is called {username}. {advice}")


def change_password(person: User, password: str, request: HttpRequest | None = None) -> None:
    """Also ends their sessions, which are tied to the password."""
    person.set_password(password)  # slow, so before the write lock is taken
    with transaction.atomic():
        User.objects.filter(pk=person.pk).update(password=person.password)
        password_changed.send(User, user=person, request=request)


def reset_password(person: User, password: str) -> None:
    validate_password(password, person)
    change_password(person, password)
    forget_attempts(person)
