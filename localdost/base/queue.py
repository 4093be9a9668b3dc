"""The three queues. A message is only a hint: what is to be done stands in the database."""

import logging
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from django.db import Error as DatabaseError
from django.db import transaction

from localdost.base.environment import number, redis_url

QUEUES = ("reviews", "tests", "chores")
# Part of `chores`, with workers of its own: a remote that hangs must not hold up the sweep or a notification.
POLLS = "polls"
DAY = 24 * 3600
# A job ends itself at its limit, with a cause. The queue then ends a worker that is still stuck.
GRACE_SECONDS = 10
REDIS_PATIENCE = {"socket_connect_timeout": "1", "socket_timeout": "3"}

logger = logging.getLogger(__name__)


class Capacity(NamedTuple):
    workers: int  # on this machine
    seconds: int  # for one job


def capacity(queue: str) -> Capacity:
    if queue == "reviews":
        return Capacity(
            number("LOCALDOST_WORKERS", 2, 1, 64), number("LOCALDOST_REVIEW_TIMEOUT", 45 * 60, 1, DAY)
        )
    if queue == "tests":
        return Capacity(
            number("LOCALDOST_TEST_WORKERS", 1, 1, 64), number("LOCALDOST_TEST_TIMEOUT", 180 * 60, 1, DAY)
        )
    return Capacity(3, 45 * 60)  # polls, GitHub and notifications, which must not wait for a model


def clusters_of(queues: Sequence[str]) -> list[str]:
    return [*queues, POLLS] if "chores" in queues else list(queues)


def cluster_settings() -> dict[str, Any]:
    """django-q2's Q_CLUSTER."""
    first, *others = clusters_of(QUEUES)
    return {
        "name": first,
        **_cluster(first),
        "ALT_CLUSTERS": {queue: _cluster(queue) for queue in others},
        "queue_limit": 1,
        "max_attempts": 1,
        "ack_failures": True,
        "catch_up": False,
        "daemonize_workers": False,
        "save_limit": -1,
        **_broker_settings(),
    }


def enqueue(task: str, *args: int | str, queue: str) -> None:
    """Queues the function at a dotted path once the transaction commits. It may come twice, or never."""
    transaction.on_commit(partial(_send, task, args, queue))


def messages_waiting(queue: str) -> int | None:
    """None while the broker does not answer."""
    try:
        return int(_broker(queue).queue_size())
    except _broker_errors() as error:
        logger.warning("The %s queue does not answer: %s", queue, error)
        return None


def load_broker() -> None:
    """Redis's client takes 90 ms to import, which the first webhooks would wait for."""
    if redis_url():
        import_module("django_q.brokers.redis_broker")
        import_module("django_q.tasks")


def _send(task: str, args: tuple[int | str, ...], queue: str) -> None:
    from django_q.tasks import async_task

    try:
        async_task(task, *args, cluster=queue, broker=_broker(queue))
    except _broker_errors() as error:
        logger.warning("The %s queue took no message, so its work starts later: %s", queue, error)


@cache
def _broker(queue: str) -> Any:
    """Kept, because each new one opens a connection to Redis."""
    from django_q.brokers import get_broker

    return get_broker(queue)


def _broker_errors() -> type[Exception]:
    if not redis_url():
        return DatabaseError
    from redis import RedisError

    return RedisError


def _broker_settings() -> dict[str, str]:
    address, _, query = redis_url().partition("?")
    if not address:
        return {"orm": "default"}
    return {"redis": f"{address}?{urlencode(REDIS_PATIENCE | dict(parse_qsl(query)))}"}


def _cluster(queue: str) -> dict[str, int]:
    workers, seconds = capacity(queue)
    # A message's lease starts while it still waits behind two others, and is never renewed.
    return {"workers": workers, "timeout": seconds + GRACE_SECONDS, "retry": (seconds + GRACE_SECONDS) * 4}
