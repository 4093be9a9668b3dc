"""One call to a model's server, with a deadline, retries and a cap on the response.

It is asynchronous only because a task can be cancelled anywhere. A socket's timeout starts anew with each
byte, so a server that trickles never meets it.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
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


@contextmanager
def sdk_failures(sdk: ModuleType, base_error: type[Exception], key_name: str) -> Iterator[None]:
    """Turns the errors of Anthropic's or OpenAI's SDK, which name them alike, into ModelError."""
    try:
        yield
    except (sdk.APIConnectionError, httpx2.RequestError):
        raise failures.unreachable() from None
    except sdk.APIStatusError as error:
        # An error in mid-stream carries the stream's own status.
        status = 529 if error.status_code == 200 else error.status_code
        retry_after = error.response.headers.get("retry-after")
        raise failures.status_error(status, error.message, key_name, retry_after) from None
    except (base_error, *failures.UNCHECKED_RESPONSE):
        raise failures.not_understood() from None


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
