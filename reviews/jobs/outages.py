"""Keeps a worker's result while the database restarts."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

DATABASE_TROUBLE = (OperationalError, InterfaceError)
MAX_OUTAGE_SECONDS = 600
TRIES = 3  # while the database answers, but refuses this

logger = logging.getLogger(__name__)
Result = TypeVar("Result")


def retry_on_outage(step: Callable[[], Result]) -> Result:
    """`step` is one statement or one transaction. It is tried again once the database is back."""
    for _ in range(TRIES - 1):
        try:
            return step()
        except DATABASE_TROUBLE as error:
            logger.warning("Waiting for the database: %s", error)
            if connection.in_atomic_block or not _reconnect():
                raise
    return step()


def _reconnect() -> bool:
    deadline = time.monotonic() + MAX_OUTAGE_SECONDS
    while time.monotonic() < deadline:
        connection.close()
        try:
            connection.ensure_connection()
        except DATABASE_TROUBLE:
            time.sleep(1)
        else:
            return True
    return False
