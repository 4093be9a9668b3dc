"""Captures the requests of Django's test clients, and of those built on them."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import copy
import os
import sys
from typing import Any

import localdost_capture_django_routes as routes
import localdost_capture_django_state as state
import localdost_capture_django_users as users
from localdost_capture_environ import EnvironRequest
from localdost_capture_exchanges import SAFE_METHODS, Answer, Route, finish, note_error
from localdost_capture_streams import ReadAhead
from localdost_capture_undo import undo
from localdost_capture_visits import Visit
from localdost_captures import guarded
from localdost_traces import wrap

FORCED_USER = "localdost.user"  # among credentials: one whom DRF is to take as signed in


def follow_client(client: Any) -> None:
    client.got_request_exception.connect(_note_exception)

    @wrap(client.ClientHandler, "__call__")
    def call(original: Any, handler: Any, environ: dict[str, Any]) -> Any:
        if environ.pop("localdost.is_repeated", False):
            return original(handler, environ)
        with Visit(DjangoRequest(handler, environ)).open() as visit:
            finish(visit.begin())
            response = original(handler, environ)
            with guarded("Recording a response"):
                finish(visit.end(_answer(response)))
            return response

    @wrap(client.BaseHandler, "get_response")
    def get_response(original: Any, handler: Any, request: Any) -> Any:
        if FORCED_USER in request.META:
            request._force_auth_user = request.META[FORCED_USER]
        return original(handler, request)

    async def call_async(original: Any, handler: Any, scope: dict[str, Any]) -> Any:
        from asyncio import sleep

        from asgiref.sync import sync_to_async

        request = DjangoRequest(client.ClientHandler(handler.enforce_csrf_checks), _environ(scope))
        with Visit(request, is_async=True).open() as visit:
            await sleep(0)  # requests that start together then know of each other
            await sync_to_async(finish)(visit.begin())
            response = await original(handler, scope)
            with guarded("Recording a response"):
                if getattr(response, "is_async", False):
                    stream = ReadAhead(response.get("Content-Type", ""))
                    response.streaming_content = await stream.read_async(response.streaming_content)
                    answer = Answer.of(response.status_code, response.items(), stream.body)
                else:
                    answer = await sync_to_async(_answer)(response)
                await sync_to_async(finish)(visit.end(answer))
            return response

    if hasattr(client, "AsyncClientHandler"):
        wrap(client.AsyncClientHandler, "__call__")(call_async)


def _note_exception(**_: Any) -> None:
    note_error(sys.exc_info()[1])


def _answer(response: Any) -> Answer:
    if not response.streaming:
        return Answer.of(response.status_code, response.items(), response.content)
    stream = ReadAhead(response.get("Content-Type", ""))
    if not getattr(response, "is_async", False):
        response.streaming_content = stream.read(response.streaming_content)
    return Answer.of(500 if stream.error else response.status_code, response.items(), stream.body)


def _environ(scope: dict[str, Any]) -> dict[str, Any]:
    query = scope.get("query_string", "")
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"],
        "QUERY_STRING": query.decode("latin-1") if isinstance(query, bytes) else query,
        "SERVER_NAME": "testserver",
        "SERVER_PORT": str(scope.get("server", ("", 80))[1]),
        "REMOTE_ADDR": "127.0.0.1",
        "wsgi.url_scheme": scope.get("scheme", "http"),
    }
    for name, value in scope.get("headers", ()):
        key = name.decode("latin-1").upper().replace("-", "_")
        environ[key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"] = value.decode("latin-1")
    return {**environ, "wsgi.input": scope["_body_file"]} if "_body_file" in scope else environ


class DjangoRequest(EnvironRequest):  # type: ignore[misc]
    def look_up(self) -> None:
        from django.conf import settings

        self.route, self.values = routes.resolve(self.environ.get("PATH_INFO", ""))
        self.forced = getattr(self.app, "_force_user", None)
        self.session = users.session_of(self.cookies.get(settings.SESSION_COOKIE_NAME))
        is_forced = self.forced is not None or getattr(self.app, "_force_token", None) is not None
        self.is_signed_in = bool(self.keys or self.session or is_forced)

    def read_content(self) -> bytes:
        payload = self.own.get("wsgi.input")
        if type(payload).__name__ == "FakePayload":
            return bytes(copy.deepcopy(payload).read())
        return bytes(super().read_content())

    def can_undo(self, method: str) -> bool:
        connections = state.connections()
        can_roll_back = all(each.features.supports_transactions for each in connections)
        is_broken = any(each.needs_rollback for each in connections)
        return not is_broken and (method in SAFE_METHODS or (can_roll_back and bool(connections)))

    def undone(self) -> contextlib.AbstractContextManager[Any]:
        return state.undone(keeps=_note_exception)  # type: ignore[no-any-return]

    def credentials(self, visitor: str) -> Any:
        if visitor == "signed_out":
            return {}
        if not (state.connections() and users.are_in_use()):
            return None
        if visitor == "new_user":
            user = users.new_user()
        else:
            own = self.session.get("_auth_user_id") or getattr(self.forced, "pk", None)
            user = users.other_than(own or users.by_token(self.repeated(None, self.url)))
        if user is None:
            return None
        # DRF's views may take no session, and then only this gets a user in.
        forced = {FORCED_USER: user} if visitor == "new_user" or not self.session else {}
        return {**users.session_cookie(user, self.session), **forced}

    async def send(self, credentials: Any, url: str = "") -> Answer:
        cookies = credentials and {name: value for name, value in credentials.items() if name != FORCED_USER}
        environ = {**self.repeated(cookies, url), "localdost.is_repeated": True}
        if credentials is not None:
            for name in {"_force_user", "_force_token"} & vars(self.app).keys():
                undo.replace(self.app, name, None)
            if FORCED_USER in credentials:
                environ[FORCED_USER] = credentials[FORCED_USER]
        return _answer(self.app(environ))

    def routes(self) -> list[Route] | None:
        has_no_database = not state.connections() and users.are_in_use()
        if has_no_database or routes.is_replaced():
            return None
        return routes.listed(self.values)  # type: ignore[no-any-return]

    def static_file(self, path: str) -> str | None:
        from urllib.parse import urlsplit

        from django.conf import settings

        for kind in ("STATIC", "COMPRESS", "MEDIA"):
            prefix = urlsplit(str(getattr(settings, f"{kind}_URL", None) or "")).path
            name = path[len(prefix) :]
            if prefix.startswith("/") and path.startswith(prefix) and not {"..", ""} & {*name.split("/")}:
                root = getattr(settings, f"{kind}_ROOT", None)
                files = [_find(name) if kind == "STATIC" else None, root and os.path.join(root, name)]
                if file := next((str(file) for file in files if file and os.path.isfile(file)), None):
                    return file
        return None


def _find(name: str) -> Any:
    from django.contrib.staticfiles import finders

    return finders.find(name)
