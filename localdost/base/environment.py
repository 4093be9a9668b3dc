"""Reads the operator's variables. An empty one counts as not set, and a bad one is refused in one line."""

import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

import environ

from localdost.base.errors import SetupError

HOST = r"(?:\*|[\w.-]+|\[[0-9a-fA-F:.]+(?:%[\w.-]+)?\])(?::[0-9]{1,5})?"
BUCKET = r"s3://[a-z0-9][a-z0-9.-]{1,62}(?:/[\w=-][\w.=-]*)*/?"


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int, least: int, most: int) -> int:
    given = text(name) or str(default)
    if not (re.fullmatch(r"[0-9]{1,9}", given) and least <= int(given) <= most):
        raise SetupError(f"{name} must be a whole number from {least} to {most}. The default is {default}.")
    return int(given)


def choice(name: str, default: str, choices: Sequence[str]) -> str:
    if (given := text(name).lower() or default) not in choices:
        raise SetupError(f"{name} must be one of {', '.join(choices)}.")
    return given


def hosts(name: str) -> list[str]:
    given = text(name).replace(",", " ").split()
    if not all(re.fullmatch(HOST, host) for host in given):
        raise SetupError(f"{name} must list hosts with commas between them, with no scheme or path.")
    return given


def time_zone() -> str:
    try:
        return ZoneInfo(text("LOCALDOST_TIME_ZONE") or "UTC").key
    except (LookupError, ValueError, OSError):
        raise SetupError("LOCALDOST_TIME_ZONE must name a time zone, such as Europe/Berlin.") from None


def public_url() -> SplitResult:
    """The address at which people reach this server. `serve` fills in its own when none is given."""
    given = text("LOCALDOST_URL").lower().rstrip("/") or "http://127.0.0.1:8000"
    if re.fullmatch(f"https?://{HOST}", given) and (url := _split(given)):
        return url
    raise SetupError(
        "LOCALDOST_URL must be a scheme and a host with no path, such as https://qa.example.com."
    )


def database() -> dict[str, Any] | None:
    if not (given := text("DATABASE_URL")):
        return None
    # The parser's own complaints would repeat the password.
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        found: dict[str, Any] = environ.Env.db_url_config(given)
        if found.get("ENGINE") == "django.db.backends.postgresql":
            _need_extra("DATABASE_URL", "psycopg", "postgres")
            return found
        if found.get("ENGINE") == "django.db.backends.sqlite3" and os.path.isabs(found["NAME"]):
            return found
    raise SetupError("DATABASE_URL must look like postgres://user@host:5432/name, or sqlite:////full/path.")


def redis_url() -> str:
    if given := text("REDIS_URL"):
        if not (given.startswith(("redis://", "rediss://", "unix://")) and _split(given)):
            raise SetupError("REDIS_URL must look like redis://host:6379/0.")
        _need_extra("REDIS_URL", "redis", "redis")
        if "?" in given:
            _check_redis_options(given)
    return given


def _check_redis_options(url: str) -> None:
    from redis import ConnectionPool, RedisError

    try:
        pool = ConnectionPool.from_url(url)
        pool.connection_class(**pool.connection_kwargs)  # does not connect
    except (TypeError, ValueError, RedisError):
        raise SetupError("REDIS_URL has an option after its ? that the Redis client does not take.") from None


def artifact_store() -> str:
    given = os.path.expanduser(text("LOCALDOST_ARTIFACTS"))
    if re.fullmatch(BUCKET, given):
        _need_extra("LOCALDOST_ARTIFACTS", "storages", "s3")
        bucket_keys()
    elif given and not os.path.isabs(given):
        raise SetupError("LOCALDOST_ARTIFACTS must be a folder's full path, or s3://bucket/prefix.")
    return given


def bucket_keys() -> tuple[str, str]:
    """Without them, the SDK would search the machine and ask its cloud for an identity."""
    keys = text("AWS_ACCESS_KEY_ID"), text("AWS_SECRET_ACCESS_KEY")
    if not all(keys):
        raise SetupError(
            "LOCALDOST_ARTIFACTS names a bucket. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    return keys


def _split(given: str) -> SplitResult | None:
    try:
        return url if (url := urlsplit(given)).port != 0 else None
    except ValueError:
        return None


def _need_extra(name: str, module: str, extra: str) -> None:
    if not find_spec(module):
        raise SetupError(
            f"{name} needs the {extra} extra. In localdost's source, run pip install '.[{extra}]'."
        )
