"""A request that is given as a WSGI environment."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import io
import re
from typing import Any
from urllib.parse import quote, unquote

from localdost_capture_exchanges import CREDENTIAL, Answer, Request
from localdost_capture_streams import ReadAhead

SESSION_COOKIE = re.compile(r"(?i)^(?!.*[cx]srf).*(sess|auth|token|jwt|sid|user|login|remember)")
# These would keep the request's context for the test, or belong to its own body and resource.
NOT_REPEATED = re.compile(r"werkzeug\.(request|debug)|flask\._preserve|webob\.|paste\.testing_var")
NOT_FOR_ANOTHER_URL = re.compile(
    r"CONTENT_|REQUEST_URI|RAW_URI|HTTP_(CONTENT|IF_|RANGE|ACCEPT$|HX_|X_REQUESTED)"
)


def cookies_in(header: str) -> dict[str, str]:
    pairs = (cookie.strip().partition("=") for cookie in header.split(";"))
    return {name: value for name, _, value in pairs if value.strip('"')}


def cookie_header(own: str, credentials: dict[str, str]) -> str:
    """The test's guard against forged requests stays, so that it is not what refuses the visitor."""
    kept = {name: value for name, value in cookies_in(own).items() if re.search("(?i)[cx]srf", name)}
    return "; ".join(f"{name}={value}" for name, value in {**kept, **credentials}.items())


def address(path: bytes, query: str) -> str:
    return quote(path, safe="/:@!$&'()*+,;=") + (f"?{query}" if query else "")


class EnvironRequest(Request):  # type: ignore[misc]
    """Credentials are cookies, by name."""

    def __init__(self, app: Any, environ: dict[str, Any]) -> None:
        self.app, self.environ, self.own = app, dict(environ), environ
        self.method = str(environ.get("REQUEST_METHOD", "GET"))
        path = f"{environ.get('SCRIPT_NAME', '')}{environ.get('PATH_INFO', '')}"
        self.url = address(path.encode("latin-1", "replace"), str(environ.get("QUERY_STRING") or ""))
        self.host = environ.get("HTTP_HOST") or environ.get("SERVER_NAME", "")
        self.cookies = cookies_in(str(environ.get("HTTP_COOKIE", "")))
        self.keys = [name for name in environ if name.isupper() and CREDENTIAL.match(name) and environ[name]]
        self.content: bytes | None = None

    def look_up(self) -> None:
        self.is_signed_in = bool(self.keys) or any(map(SESSION_COOKIE.match, self.cookies))

    def repeated(self, credentials: Any, url: str) -> dict[str, Any]:
        environ = {name: value for name, value in self.environ.items() if not NOT_REPEATED.match(name)}
        if credentials is not None:
            environ = {name: value for name, value in environ.items() if name not in self.keys}
            environ["HTTP_COOKIE"] = cookie_header(environ.get("HTTP_COOKIE", ""), credentials)
        if url:
            path, _, query = url.partition("?")
            path = unquote(path, "latin-1")
            script = environ.get("SCRIPT_NAME", "")
            environ = {name: value for name, value in environ.items() if not NOT_FOR_ANOTHER_URL.match(name)}
            environ.update(REQUEST_METHOD="GET", QUERY_STRING=query)
            environ["PATH_INFO"] = path[len(script) :] if path.startswith(script) else path
        environ["wsgi.input"] = io.BytesIO(b"" if url else self.read_content())
        return environ

    def read_content(self) -> bytes:
        if self.content is None:
            self.content = self.own["wsgi.input"].read() if "wsgi.input" in self.own else b""
            self.own["wsgi.input"] = io.BytesIO(self.content)
        return self.content

    async def send(self, credentials: Any, url: str = "") -> Answer:
        answer, chunks = call(self.app, self.repeated(credentials, url), lambda *_: None)
        chunks.close()
        return answer


class Chunks:
    def __init__(self, chunks: Any, result: Any) -> None:
        self.chunks, self.close = chunks, getattr(result, "close", lambda: None)

    def __iter__(self) -> Any:
        return self.chunks


def call(app: Any, environ: dict[str, Any], start_response: Any) -> tuple[Answer, Chunks]:
    started: list[Any] = ["500", []]

    def start(status: str, headers: Any, *more: Any) -> Any:
        started[:] = status, headers
        return start_response(status, headers, *more)

    result = app(environ, start)
    stream = ReadAhead(Answer.of(0, started[1], b"").content_type)
    chunks = Chunks(stream.read(result), result)
    return Answer.of(500 if stream.error else int(started[0][:3]), started[1], stream.body), chunks
