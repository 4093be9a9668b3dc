"""One request and its response, in any framework, and what ran between them."""

# mypy: allow-untyped-decorators, disable-error-code="import-not-found"
from __future__ import annotations

import collections
import contextlib
import re
import sys
import zlib
from typing import Any, Coroutine, Iterable, Mapping, NamedTuple

from localdost_captures import SETTINGS, gap, keep_body, what_ran, write
from localdost_traces import recorder

SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}
CREDENTIAL = re.compile(r"(?i)^(?!.*[cx]srf).*(auth|api.?key|access.?key|token|secret|(remote|webtest).user)")
SAVEPOINT = re.compile(r"(?i)\s*(SAVEPOINT|RELEASE|ROLLBACK|BEGIN|COMMIT)\b")
VALUES = re.compile(r"'(?:[^']|'')*'|\b\d+\b|%\(\w+\)s|%s")
MAX_ERROR = 300


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str] = {}  # by their names in lower case
    body: bytes | None = b""  # none if it was not read to its end

    @classmethod
    def of(cls, status: int, headers: Iterable[tuple[str, str]], body: bytes | None) -> Answer:
        named = {name.lower(): str(value) for name, value in headers}
        if body and named.get("content-encoding") in ("gzip", "deflate"):
            with contextlib.suppress(zlib.error):
                body = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, SETTINGS["max_body"] + 1)
        elif body and named.get("content-encoding") == "br" and "brotli" in sys.modules:
            body = sys.modules["brotli"].decompress(body)
        return cls(status, named, body)

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


class Route(NamedTuple):
    pattern: str
    url: str  # with its parameters filled in; empty if no values were found for them
    is_reached: bool = True  # whether the change can bear on it


class Request:
    """A test's request, and the way to send others like it to its app. Each framework has a subclass."""

    method = url = host = route = ""
    is_signed_in = False

    def look_up(self) -> None:
        """Sets `route` and `is_signed_in`."""

    def can_undo(self, method: str) -> bool:
        return method in SAFE_METHODS

    def undone(self) -> contextlib.AbstractContextManager[Any]:
        """Takes back what requests did to the framework's own state."""
        return contextlib.nullcontext()

    def credentials(self, visitor: str) -> Any:
        """What `send` needs to come as this visitor, or as a `new_user`. None if there is no such one."""
        return {} if visitor == "signed_out" else None

    async def send(self, credentials: Any, url: str = "") -> Answer:
        """This request again, or a GET of `url`. Without credentials, it keeps the test's."""
        raise NotImplementedError

    def routes(self) -> list[Route] | None:
        """All of the app's. None if this request's test is not fit to try them."""
        return None

    def static_file(self, path: str) -> str | None:
        return None


class Exchange:
    running: list[Exchange] = []
    has_database = False  # whether a library is in use whose queries are counted

    def __init__(self, **fields: Any) -> None:
        self.fields, self.owner = fields, recorder.set_up_owner or recorder.owner
        self.statements: list[str] = []
        self.is_alone = not self.running
        for other in self.running:
            other.is_alone = False
        self.running.append(self)
        self.record = recorder.begin_capture()

    def stop(self) -> None:
        if self in self.running:
            self.running.remove(self)
            recorder.end_capture(self.record)

    def write(self, answer: Answer) -> None:
        self.stop()
        if answer.body is None:
            gap(f"The streamed response of {self.fields['route'] or self.fields['url']} was not read.")
        fields = {"test": self.owner[0], "names": self.owner[1], **self.fields, **what_ran(self.record)}
        if self.has_database and self.is_alone:
            shapes = collections.Counter(map(_shape, self.statements))
            fields.update(queries=len(self.statements), most_repeated=max(shapes.values(), default=0))
        location, body = answer.headers.get("location"), keep_body(answer.body or b"")
        write(
            "response",
            status=answer.status,
            location=location,
            content_type=answer.content_type,
            body=body,
            **fields,
        )


def _shape(statement: str) -> str:
    return re.sub(r"\?(?:, ?\?)+", "?", VALUES.sub("?", statement[statement.find(" FROM ") + 1 :]))


def note_query(statement: Any) -> None:
    if Exchange.running and not SAVEPOINT.match(str(statement)):  # those depend on how the test is isolated
        Exchange.running[-1].statements.append(str(statement))


def note_error(error: BaseException | None) -> None:
    while len(getattr(error, "exceptions", ())) == 1:  # a group, from a task group
        error = getattr(error, "exceptions")[0]  # noqa: B009
    if Exchange.running and error:
        try:
            message = re.sub(r" at 0x[0-9a-f]+", "", str(error))[:MAX_ERROR]
        except Exception:  # noqa: BLE001 - its text is the project's code
            message = ""
        Exchange.running[-1].fields.setdefault("error", f"{type(error).__name__}: {message}".rstrip(": "))


def finish(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Runs the steps that all frameworks share for one whose `send` never waits."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value
    raise RuntimeError("It waited.")
