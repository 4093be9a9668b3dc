"""Reads a streamed response without taking it from the test."""

# mypy: disable-error-code="import-not-found"
from __future__ import annotations

import contextlib
from time import monotonic
from typing import Any, Iterable, Iterator

from localdost_capture_exchanges import note_error
from localdost_captures import SETTINGS

MAX_STREAM_SECONDS = 2


def is_endless(content_type: str) -> bool:
    return content_type.startswith(("text/event-stream", "multipart/x-mixed-replace"))


class ReadAhead:
    """Reads a stream early, and then gives the same chunks, and the same error, to the test."""

    def __init__(self, content_type: str) -> None:
        self.chunks: list[bytes] = []
        self.error: Exception | None = None
        self.is_whole = False
        self.room = -1 if is_endless(content_type) else SETTINGS["max_body"]
        self.deadline = monotonic() + MAX_STREAM_SECONDS

    @property
    def body(self) -> bytes | None:
        return b"".join(self.chunks) if self.is_whole else None

    def _keep(self, chunk: bytes) -> bool:
        self.chunks.append(chunk)
        self.room -= len(chunk)
        return self.room >= 0 and monotonic() < self.deadline

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - the test gets it when it reads so far
            self.error, self.is_whole = error, True
            note_error(error)

    def read(self, stream: Iterable[bytes]) -> Iterator[bytes]:
        rest = iter(stream)
        with self._reading():
            self.is_whole = self.room >= 0 and all(map(self._keep, rest))

        def again() -> Iterator[bytes]:
            yield from self.chunks
            if self.error:
                raise self.error
            yield from rest

        return again()

    async def read_async(self, stream: Any) -> Any:
        rest = stream.__aiter__()
        if self.room >= 0:
            with self._reading():
                async for chunk in rest:
                    if not self._keep(chunk):
                        break
                else:
                    self.is_whole = True

        async def again() -> Any:
            for chunk in self.chunks:
                yield chunk
            if self.error:
                raise self.error
            async for chunk in rest:
                yield chunk

        return again()
