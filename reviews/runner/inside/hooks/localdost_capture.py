"""Starts the capturing hooks, which only a run whose results count for nothing has."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

from typing import Any, Callable

import localdost_capture_asgi as asgi
import localdost_capture_django as django
import localdost_capture_django_state as django_state
import localdost_capture_flask as flask
import localdost_capture_mail as mail
import localdost_capture_seeds as seeds
import localdost_capture_sqlalchemy as sqlalchemy
import localdost_capture_steady as steady
import localdost_capture_undo as undo
import localdost_capture_wsgi as wsgi


def start() -> dict[str, Callable[[Any], None]]:
    """What to do with each module once it is imported."""
    steady.start()
    return {
        "django.test.client": django.follow_client,
        "django.test.testcases": django_state.follow_test_cases,
        "django.db.backends.utils": django_state.follow_queries,
        "django.core.mail.backends.locmem": mail.follow_django,
        "smtplib": mail.follow_smtplib,
        "flask_mail": mail.follow_flask_mail,
        "flask.app": flask.follow_errors,
        "werkzeug.test": wsgi.follow_werkzeug,
        "webtest.app": wsgi.follow_webtest,
        "starlette.testclient": asgi.follow_starlette,
        "httpx": _follow_httpx,
        "httpx2": _follow_httpx,
        "sqlalchemy": sqlalchemy.follow_engines,
        "sqlalchemy.orm.session": sqlalchemy.follow_sessions,
        "unittest.mock": undo.follow_mocks,
        "mock.mock": undo.follow_mocks,
        "factory.base": seeds.follow_factories,
    }


def _follow_httpx(httpx: Any) -> None:
    asgi.follow_transport(httpx.ASGITransport, "handle_async_request", asgi.capturing)
    asgi.follow_transport(httpx.WSGITransport, "handle_request", wsgi.capturing)
