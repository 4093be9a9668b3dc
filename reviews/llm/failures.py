"""Why a call failed, in the same words for every backend, and when to try it again."""

import os
import re

from reviews.engine.errors import InputError
from reviews.engine.passes.model import NO_USAGE, ModelError, Usage
from reviews.engine.redact import MASK, redact
from reviews.engine.wording import clip

CALL_SECONDS = 600
RETRY_PAUSES = (1.0, 4.0)
# The SDKs hand over whatever a server sent with status 200, so reading it may raise any of these.
UNCHECKED_RESPONSE = (ValueError, AttributeError, LookupError, TypeError, RuntimeError)
TOO_LONG = re.compile(r"(?i)context[ _](?:size|length|window)|prompt[ _](?:is )?too[ _]long")


class TransientError(ModelError):
    """A failure that may be gone in a moment."""

    def __init__(self, sentence: str, retry_after: str | None = None) -> None:
        super().__init__(sentence)
        self.retry_after = float(retry_after) if retry_after and retry_after.isdecimal() else None


def call_seconds() -> int:
    stated = os.environ.get("LOCALDOST_MODEL_TIMEOUT", "").strip() or str(CALL_SECONDS)
    if not stated.isdecimal() or not 0 < int(stated) <= 86_400:
        raise InputError(f"LOCALDOST_MODEL_TIMEOUT is {stated!r}. Give whole seconds, from 1 to 86400.")
    return int(stated)


def status_error(status: int, said: str, key_name: str, retry_after: str | None = None) -> ModelError:
    if status in (401, 403):
        return ModelError(f"The model service rejected the credentials (HTTP {status}), so check {key_name}.")
    if status == 429:
        return TransientError("The model service's rate limit or quota was reached.", retry_after)
    if status == 413 or TOO_LONG.search(said):
        return too_long()
    if status == 404:
        return ModelError("The model service does not know that model, so check its name and the address.")
    if status == 408 or status >= 500:
        return TransientError(f"The model service is down or overloaded (HTTP {status}).", retry_after)
    return ModelError(f"The model service turned the request down (HTTP {status}: {quoted(said)}).")


def quoted(said: str) -> str:
    """A service's own words, made fit to publish: some repeat the key that they were sent."""
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value) >= 8:
            said = said.replace(value, MASK)
    return clip(" ".join(redact(said).split()), 200).rstrip(".")


def unreachable() -> ModelError:
    return TransientError("The model service could not be reached, or dropped the connection.")


def not_understood() -> ModelError:
    return ModelError("The model service's response was not in the expected format, so check its address.")


def too_long() -> ModelError:
    return ModelError("The prompt does not fit the model's context, so enlarge that or lower maxPromptKb.")


def too_slow(seconds: int) -> ModelError:
    return ModelError(f"The model gave no answer within {seconds} seconds (LOCALDOST_MODEL_TIMEOUT).")


def refused(usage: Usage = NO_USAGE) -> ModelError:
    return ModelError("The model refused to answer.", usage)
