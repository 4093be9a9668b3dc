"""The three queues. A message is only a hint: what is to be done stands in the database."""

import logging
import time
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from django.db import Error as DatabaseError
from django.db import transaction

from localdost.base.environment import number, redis_url

QUEUES = ("reviews", "tests", "chores")
# Part of `chores`, with workers of its own: a remote that hangs must not hold up the sweep or a notification.
POLLS = "polls"
DAY = 24 * 3600
REDIS_TIMEOUTS = {"socket_connect_timeout": "1", "socket_timeout": "3"}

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


def pools_of(queues: Sequence[str]) -> list[str]:
    return [*queues, POLLS] if "chores" in queues else list(queues)


def cluster_settings() -> dict[str, Any]:
    """django-q2's Q_CLUSTER. The dispatcher gives each queue its own workers and time limit."""
    longest = max(capacity(queue).seconds for queue in QUEUES)  # so a bad variable is refused at the start
    return {
        "name": "reviews",  # part of each message's signature
        "cluster_name": "chores",  # whose schedules it runs
        "timeout": longest,
        "retry": 2 * longest,  # it warns of one that is shorter than the timeout
        "catch_up": False,
        "save_limit": -1,
        **_broker_settings(),
    }


def enqueue(task: str, *args: int | str, queue: str) -> None:
    """Queues the function at a dotted path once the transaction commits. It may come twice, or never."""
    transaction.on_commit(partial(_send, task, args, queue))


def messages_waiting(queue: str) -> int | None:
    """None while the broker does not answer."""
    try:
        return int(broker_of(queue).queue_size())
    except _broker_errors() as error:
        logger.warning("The %s queue does not answer: %s", queue, error)
        return None


def take_message(queue: str) -> dict[str, Any] | None:
    """Waits up to a second. A message leaves the queue at once, since the sweep replaces one that is lost."""
    from django_q.signing import BadSignature, SignedPackage

    broker = broker_of(queue)
    try:
        for receipt, message in broker.dequeue() or ():
            broker.acknowledge(receipt)
            return dict(SignedPackage.loads(message))
    except BadSignature:
        logger.error("A message in the %s queue was signed with another key, and is dropped.", queue)
    except _broker_errors() as error:
        logger.warning("The %s queue does not answer: %s", queue, error)
        time.sleep(1)
    return None


def _send(task: str, args: tuple[int | str, ...], queue: str) -> None:
    from django_q.tasks import async_task

    try:
        async_task(task, *args, cluster=queue, broker=broker_of(queue))
    except _broker_errors() as error:
        logger.warning("The %s queue took no message, so its work starts later: %s", queue, error)


@cache
def broker_of(queue: str) -> Any:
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
    return {"redis": f"{address}?{urlencode(REDIS_TIMEOUTS | dict(parse_qsl(query)))}"}
