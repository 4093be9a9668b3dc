"""Captures the requests of test clients that call a WSGI app."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import sys
from typing import Any

from localdost_capture_django import DjangoRequest
from localdost_capture_environ import EnvironRequest, call
from localdost_capture_exchanges import finish
from localdost_capture_flask import FlaskRequest
from localdost_capture_visits import Visit
from localdost_traces import wrap


def capturing(app: Any) -> Any:
    def application(environ: dict[str, Any], start_response: Any) -> Any:
        with Visit(_request(app, environ)).open() as visit:
            finish(visit.begin())
            answer, chunks = call(app, environ, start_response)
            finish(visit.end(answer))
            return chunks

    return application


def _request(app: Any, environ: dict[str, Any]) -> Any:
    if hasattr(app, "url_map") and hasattr(app, "session_interface"):
        return FlaskRequest(app, environ)
    if type(app).__module__.startswith("django.") and "django.test.client" in sys.modules:
        return DjangoRequest(sys.modules["django.test.client"].ClientHandler(False), environ)
    return EnvironRequest(app, environ)


def _follow_client(client: Any, method: str, attribute: str) -> None:
    @wrap(client, method)
    def send(original: Any, self: Any, *args: Any, **options: Any) -> Any:
        app = getattr(self, attribute)

        def once(environ: dict[str, Any], start_response: Any) -> Any:
            setattr(self, attribute, app)
            return capturing(app)(environ, start_response)

        setattr(self, attribute, once)
        try:
            return original(self, *args, **options)
        finally:
            setattr(self, attribute, app)


def follow_werkzeug(test: Any) -> None:
    _follow_client(test.Client, "run_wsgi_app", "application")


def follow_webtest(module: Any) -> None:
    _follow_client(module.TestApp, "do_request", "app")
