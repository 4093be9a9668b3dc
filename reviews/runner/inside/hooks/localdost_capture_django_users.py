"""Who a request to Django comes from, and who else could send it."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import sys
from importlib import import_module
from typing import Any

from localdost_capture_django_state import connections, unseen
from localdost_captures import gap
from localdost_traces import recorder

NAME = "localdost-visitor"
MAX_USERS = 20
sessions: dict[str, dict[str, Any]] = {}
recorder.on_switch.append(sessions.clear)


def are_in_use() -> bool:
    from django.apps import apps

    return apps.is_installed("django.contrib.auth")


def _store(key: str | None = None) -> Any:
    from django.conf import settings

    return import_module(settings.SESSION_ENGINE).SessionStore(key)


def session_of(key: str | None) -> dict[str, Any]:
    """Empty unless someone is signed in with it. Django gives a new key when that changes."""
    from django.conf import settings

    if not key or ("db" in settings.SESSION_ENGINE and not connections()):
        return {}
    if key not in sessions:
        with unseen():
            session = dict(_store(key.strip('"')).items())
        if "_auth_user_id" not in session:  # a test may yet write it in
            return {}
        sessions[key] = session
    return sessions[key]


def by_token(environ: dict[str, Any]) -> Any:
    """The id of the user whom a DRF view would take this request to be from."""
    from django.core.handlers.wsgi import WSGIRequest
    from django.urls import resolve

    with contextlib.suppress(Exception):  # no such view, or it refuses the token
        request = WSGIRequest(environ)
        view: Any = resolve(request.path_info).func
        authenticators = view.cls(**view.initkwargs).get_authenticators()
        return sys.modules["rest_framework.request"].Request(request, authenticators=authenticators).user.pk
    return None


def other_than(own: Any) -> Any:
    from django.contrib.auth import get_user_model

    return None if own is None else _least_privileged(get_user_model()._default_manager.exclude(pk=own))


def _least_privileged(users: Any) -> Any:
    """Of equals, the last: tests tend to make the outsider last."""
    # django-guardian keeps a row for visitors who are not signed in.
    others = [
        user
        for user in users.order_by("-pk")[:MAX_USERS]
        if user.is_active and user.get_username() != "AnonymousUser"
    ]
    granted: list[Any] = []
    for name in ("groups", "user_permissions") if len(others) > 1 else ():
        if hasattr(users.model, name):
            granted += users.filter(**{f"{name}__isnull": False}).values_list("pk", flat=True)

    def rights(user: Any) -> Any:
        return getattr(user, "is_superuser", False), getattr(user, "is_staff", False), granted.count(user.pk)

    return min(others, key=rights, default=None)


def new_user() -> Any:
    from django.contrib.auth import get_user_model
    from django.db import router, transaction

    model: Any = get_user_model()
    email = model.get_email_field_name()
    user = model(**{model.USERNAME_FIELD: NAME})
    if hasattr(user, email):
        setattr(user, email, f"{NAME}@example.com")
    user.set_unusable_password()
    try:
        with transaction.atomic(router.db_for_write(model)):
            user.save()
    except Exception:  # noqa: BLE001 - the project's users need more than a name
        user = _least_privileged(model._default_manager.all())
        if user is None or getattr(user, "is_superuser", False) or getattr(user, "is_staff", False):
            gap("No ordinary user could be made, so routes were tried only signed out.")
            return None
    return user


def session_cookie(user: Any, own: dict[str, Any]) -> dict[str, str]:
    from django.apps import apps
    from django.conf import settings

    if "db" in settings.SESSION_ENGINE and not apps.is_installed("django.contrib.sessions"):
        return {}
    backends = sys.modules["django.utils.module_loading"].import_string
    usable = (path for path in settings.AUTHENTICATION_BACKENDS if hasattr(backends(path), "get_user"))
    session = _store()
    session["_auth_user_id"] = user._meta.pk.value_to_string(user)
    session["_auth_user_backend"] = own.get("_auth_user_backend") or next(usable)
    session["_auth_user_hash"] = user.get_session_auth_hash()
    session.save()
    return {settings.SESSION_COOKIE_NAME: session.session_key}
