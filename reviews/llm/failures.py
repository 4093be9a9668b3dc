"""Why a call failed, in the same words for every backend, and when to try it again."""

import os
import re
import time
from collections.abc import Callable

from reviews.engine.errors import InputError
from reviews.engine.passes.model import NO_USAGE, ModelError, Reply, Usage
from reviews.engine.redact import MASK, redact
from reviews.engine.wording import clip

CALL_SECONDS = 600
RETRY_PAUSES = (1.0, 4.0)
MAX_RETRY_AFTER_SECONDS = 60
TOO_LONG = re.compile(r"(?i)context[ _](?:size|length|window)|prompt[ _](?:is )?too[ _]long")


class PassingError(ModelError):
    """A failure that may be gone in a moment."""

    def __init__(self, sentence: str, retry_after: str | None = None) -> None:
        super().__init__(sentence)
        self.retry_after = float(retry_after) if retry_after and retry_after.isdecimal() else None


def with_retries(call: Callable[[], Reply]) -> Reply:
    """The SDKs' own retries obey any Retry-After, however long, and skip a stream that breaks."""
    for pause in RETRY_PAUSES:
        try:
            return call()
        except PassingError as error:
            wait = pause if error.retry_after is None else error.retry_after
            if wait > MAX_RETRY_AFTER_SECONDS:
                raise
            time.sleep(wait)
    return call()


def call_seconds() -> int:
    stated = os.environ.get("LOCALDOST_MODEL_TIMEOUT", "").strip() or str(CALL_SECONDS)
    if not stated.isdecimal() or not 0 < int(stated) <= 86_400:
        raise InputError(f"LOCALDOST_MODEL_TIMEOUT is {stated!r}. Give whole seconds, from 1 to 86400.")
    return int(stated)


def status_error(status: int, said: str, key_name: str, retry_after: str | None = None) -> ModelError:
    if status in (401, 403):
        return ModelError(f"The model service rejected the credentials (HTTP {status}), so check {key_name}.")
    if status == 429:
        return PassingError("The model service's rate limit or quota was reached.", retry_after)
    if status == 413 or TOO_LONG.search(said):
        return too_long()
    if status == 404:
        return ModelError("The model service does not know that model, so check its name and the address.")
    if status == 408 or status >= 500:
        return PassingError(f"The model service is down or overloaded (HTTP {status}).", retry_after)
    return ModelError(f"The model service turned the request down (HTTP {status}: {quoted(said)}).")


def quoted(said: str) -> str:
    """A service's own words, made fit to publish: some repeat the key that they were sent."""
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value) >= 8:
            said = said.replace(value, MASK)
    return clip(" ".join(redact(said).split()), 200).rstrip(".")


def unreachable() -> ModelError:
    return PassingError("The model service could not be reached, or dropped the connection.")


def not_understood() -> ModelError:
    return ModelError("The model service's response was not in the expected format, so check its address.")


def too_long() -> ModelError:
    return ModelError("The prompt does not fit the model's context, so enlarge that or lower maxPromptKb.")


def too_slow(seconds: int) -> ModelError:
    return ModelError(f"The model gave no answer within {seconds} seconds (LOCALDOST_MODEL_TIMEOUT).")


def refused(usage: Usage = NO_USAGE) -> ModelError:
    return ModelError("The model refused to answer.", usage)
