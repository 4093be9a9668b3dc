"""Who is calling, and what they may do."""

from typing import Any

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from localdost.accounts.models import ApiToken, User
from localdost.accounts.tokens import use_token


def caller(request: Request) -> User:
    assert isinstance(request.user, User)
    return request.user


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        token = use_token(secret.strip())
        if not token:
            raise AuthenticationFailed("This token is unknown or revoked. Make one under Account.")
        if token.read_only and request.method not in SAFE_METHODS:
            raise PermissionDenied("This token may only read. Make another under Account.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class IsAdmin(BasePermission):
    message = "Only an admin may do this."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, User) and request.user.is_admin


class AdminWrites(IsAdmin):
    """Any member reads."""

    def has_permission(self, request: Request, view: Any) -> bool:
        is_reading = request.method in SAFE_METHODS and request.user.is_authenticated
        return is_reading or super().has_permission(request, view)


class IsOwner(BasePermission):
    message = "Only the owner may do this."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, User) and request.user.is_owner
