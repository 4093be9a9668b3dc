"""Marks the tests that make a request through a test client, or send mail."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import functools
from typing import Any, Callable

from localdost_captures import sees_app

IS_COROUTINE = 0x80  # among the flags of a function's code
# By module, what each request or message goes through. A name may belong to another version of it.
ENTRANCES = {
    "django.test.client": ["conditional_content_removal"],
    "webtest.app": ["TestApp.do_request"],
    "werkzeug.test": ["Client.run_wsgi_app"],
    "starlette.testclient": ["_TestClientTransport.handle_request", "_ASGIAdapter.send"],
    "httpx": ["ASGITransport.handle_async_request", "WSGITransport.handle_request"],
    "httpx2": ["ASGITransport.handle_async_request", "WSGITransport.handle_request"],
    "django.core.mail.backends.locmem": ["EmailBackend.send_messages"],
    "smtplib": ["SMTP.sendmail"],
    "flask_mail": ["Connection.send"],
}


def _follow(paths: list[str], module: Any) -> None:
    for path in paths:
        group, _, name = path.rpartition(".")
        owner = getattr(module, group, None) if group else module
        if hasattr(owner, name):
            setattr(owner, name, _marking(getattr(owner, name)))


def _marking(original: Any) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        sees_app()
        return original(*args, **options)

    async def call_async(*args: Any, **options: Any) -> Any:
        return await call(*args, **options)

    return functools.wraps(original)(call_async if original.__code__.co_flags & IS_COROUTINE else call)


FOLLOWERS = {name: functools.partial(_follow, paths) for name, paths in ENTRANCES.items()}
