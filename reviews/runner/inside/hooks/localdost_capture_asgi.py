"""Captures the requests of test clients that call an ASGI app, such as Starlette's or FastAPI's."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
import re
import sys
from typing import Any, Iterator
from urllib.parse import unquote

import localdost_capture_sqlalchemy as sqlalchemy
from localdost_capture_doors import sample
from localdost_capture_environ import NOT_FOR_ANOTHER_URL, SESSION_COOKIE, address, cookie_header, cookies_in
from localdost_capture_exchanges import CREDENTIAL, Answer, Request, Route, note_error
from localdost_capture_streams import MAX_STREAM_SECONDS, is_endless
from localdost_capture_visits import Visit
from localdost_captures import SETTINGS
from localdost_traces import wrap

PARAMETER = re.compile(r"{(\w+)(?::\w+)?}")
MAX_WRAPPERS = 20


def follow_starlette(module: Any) -> None:
    follow_transport(getattr(module, "_TestClientTransport", None), "handle_request", capturing)
    follow_transport(getattr(module, "_ASGIAdapter", None), "send", capturing)


def follow_transport(transport: Any, method: str, around: Any) -> None:
    def handle(original: Any, self: Any, *args: Any, **options: Any) -> Any:
        twin = object.__new__(type(self))  # the test may look at its own transport's app
        vars(twin).update(vars(self), app=around(self.app))
        return original(twin, *args, **options)

    if hasattr(transport, method):
        wrap(transport, method)(handle)


def capturing(app: Any) -> Any:
    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        request, response = AsgiRequest(app, scope, receive), Response(scope["method"])

        async def pass_on(message: dict[str, Any]) -> None:
            response.take(message)
            await send(message)

        with Visit(request, is_async=True).open() as visit:
            if "anyio" in sys.modules:  # requests that start together then know of each other
                await sys.modules["anyio"].sleep(0)
            await visit.begin()
            try:
                await app(scope, request.receive, pass_on)
            except BaseException as error:
                visit.is_alone = False
                note_error(error if isinstance(error, Exception) else None)
                await visit.end(response.answer(has_failed=isinstance(error, Exception)))
                raise
            await visit.end(response.answer())

    return application


class Response:
    def __init__(self, method: str) -> None:
        self.start, self.content, self.is_whole, self.method = Answer(500), bytearray(), False, method

    def take(self, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start":
            self.start = Answer.of(message["status"], _decoded(message.get("headers", ())), b"")
        elif message["type"] == "http.response.body":
            self.is_whole = not message.get("more_body")
            if len(self.content) <= SETTINGS["max_body"] and self.method != "HEAD":
                self.content += message.get("body", b"")

    def answer(self, has_failed: bool = False) -> Answer:
        body = bytes(self.content) if self.is_whole or has_failed else None
        return Answer.of(500 if has_failed else self.start.status, self.start.headers.items(), body)


def _decoded(headers: Any) -> list[tuple[str, str]]:
    return [(name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers]


class AsgiRequest(Request):  # type: ignore[misc]
    def __init__(self, app: Any, scope: dict[str, Any], receive: Any) -> None:
        self.app, self.scope, self.receive_own = app, dict(scope), receive
        self.state = dict(scope.get("state", {}))
        self.headers = dict(_decoded(scope["headers"]))
        self.method, self.host = scope["method"], self.headers.get("host", "")
        self.url = address(scope["path"].encode(errors="replace"), scope["query_string"].decode("latin-1"))
        self.read_early: list[dict[str, Any]] = []
        self.route = ""
        self.values: dict[str, str] = {}

    async def receive(self) -> Any:
        return self.read_early.pop(0) if self.read_early else await self.receive_own()

    def look_up(self) -> None:
        cookies = cookies_in(self.headers.get("cookie", ""))
        self.is_signed_in = any(map(CREDENTIAL.match, self.headers)) or any(
            map(SESSION_COOKIE.match, cookies)
        )
        for pattern, regexes, methods in _routes(self.app):
            found = re.fullmatch(_regex(pattern, regexes), self.scope["path"])
            if found and (not self.route or self.method in methods):
                self.route, self.values = pattern, found.groupdict()
                if self.method in methods:
                    break

    def can_undo(self, method: str) -> bool:
        return "anyio" in sys.modules and bool(sqlalchemy.can_undo(method))

    async def send(self, credentials: Any, url: str = "") -> Answer:
        anyio = sys.modules["anyio"]
        while not url and (not self.read_early or self.read_early[-1].get("more_body")):
            self.read_early.append(await self.receive_own())
        messages = [{"type": "http.request", "body": b""}] if url else [*self.read_early]
        scope = self._repeated(credentials, url)
        response, is_done = Response(scope["method"]), anyio.Event()

        async def receive() -> Any:
            if not messages:
                await is_done.wait()
            return messages.pop(0) if messages else {"type": "http.disconnect"}

        async def send(message: dict[str, Any]) -> None:
            response.take(message)
            if response.is_whole:
                is_done.set()
            elif is_endless(response.start.content_type):
                limit.cancel()
            await anyio.sleep(0)

        with anyio.move_on_after(5 * MAX_STREAM_SECONDS) as limit:
            await self.app(scope, receive, send)
        return response.answer()

    def _repeated(self, credentials: Any, url: str) -> dict[str, Any]:
        scope, headers = {**self.scope, "state": dict(self.state)}, self.headers
        if credentials is not None:
            headers = {name: value for name, value in headers.items() if not CREDENTIAL.match(name)}
            headers["cookie"] = cookie_header(headers.get("cookie", ""), credentials)
        if url:
            path, _, query = url.partition("?")
            scope.update(
                method="GET", path=unquote(path), raw_path=path.encode(), query_string=query.encode()
            )
            headers = {
                name: value
                for name, value in headers.items()
                if not NOT_FOR_ANOTHER_URL.match(f"HTTP_{name.upper().replace('-', '_')}")
            }
        return {
            **scope,
            "headers": [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers.items()],
        }

    def routes(self) -> list[Route] | None:
        """All of them: what guards an endpoint may be anywhere."""
        found = []
        for pattern, regexes, methods in _routes(self.app):
            values = {name: sample(name, regex, self.values) for name, regex in regexes.items()}
            if "GET" in methods:
                pieces = PARAMETER.split(pattern)
                pieces[1::2] = [values.get(name) for name in pieces[1::2]]
                found.append(Route(pattern, "" if None in pieces else "".join(pieces)))
        return found or None


def _regex(pattern: str, regexes: dict[str, str]) -> str:
    pieces = enumerate(PARAMETER.split(pattern))
    return "".join(
        f"(?P<{piece}>{regexes.get(piece, '[^/]+')})" if place % 2 else re.escape(piece)
        for place, piece in pieces
    )


def _routes(app: Any, prefix: str = "", outer: Any = ()) -> Iterator[tuple[str, dict[str, str], Any]]:
    """Each one's pattern, its parameters' regular expressions, and its methods."""
    for _ in range(MAX_WRAPPERS):
        app = app if hasattr(app, "routes") else getattr(app, "app", None)
    flatten = getattr(sys.modules.get("fastapi.routing"), "iter_route_contexts", iter)
    for route in flatten(getattr(app, "routes", ())):
        path = prefix + (getattr(route, "path", None) or "")
        convertors = getattr(route, "param_convertors", {})
        regexes = {**dict(outer), **{name: each.regex for name, each in convertors.items()}}
        if getattr(route, "routes", None):
            yield from _routes(route, path, regexes)
        elif getattr(route, "endpoint", None) and hasattr(route, "methods"):
            with contextlib.suppress(AttributeError):  # FastAPI has the type in the signature
                uuids = [
                    each.name
                    for each in route.dependant.path_params
                    if "UUID" in str(each.field_info.annotation)
                ]
                regexes.update(dict.fromkeys(uuids, "[^/]{32,36}"))
            yield path, regexes, route.methods or {"GET"}
