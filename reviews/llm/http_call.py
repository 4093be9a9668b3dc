"""One call to a model's server, with a deadline, retries and a cap on the response.

It is asynchronous only because a task can be cancelled anywhere. A socket's timeout starts anew with each
byte, so a server that trickles never meets it.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import httpx2

from reviews.engine.limits import MAX_ANSWER_BYTES, MB
from reviews.engine.passes.model import ModelError
from reviews.llm import failures

MAX_RETRY_AFTER_SECONDS = 60

T = TypeVar("T")


def call_over_http(
    attempt: Callable[[httpx2.AsyncClient], Awaitable[T]],
    seconds: int,
    client_class: type[httpx2.AsyncClient] = httpx2.AsyncClient,
    retry: bool = True,
) -> T:
    """`seconds` holds for all attempts together. Raises ModelError."""

    async def call() -> T:
        client = client_class(timeout=None, event_hooks={"response": [_cap]})
        async with client, asyncio.timeout(seconds):
            # The SDKs' own retries obey any Retry-After, however long, and skip a stream that breaks.
            for pause in failures.RETRY_PAUSES if retry else ():
                try:
                    return await attempt(client)
                except failures.TransientError as error:
                    wait = pause if error.retry_after is None else error.retry_after
                    if wait > min(MAX_RETRY_AFTER_SECONDS, seconds):
                        raise
                    await asyncio.sleep(wait)
            return await attempt(client)

    try:
        return asyncio.run(call())
    except TimeoutError:
        raise failures.too_slow(seconds) from None
    except _Overflow:
        raise ModelError(
            f"The model service's response was over {MAX_ANSWER_BYTES // MB} MB, so check its address."
        ) from None


class _Overflow(BaseException):
    """Not an Exception, which the SDKs would report as a dropped connection."""


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_ANSWER_BYTES:
                raise _Overflow
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _cap(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Capped(response.stream)
