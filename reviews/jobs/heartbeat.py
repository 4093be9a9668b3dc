"""Shows that work inside a worker is alive, and says why it ended."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connections

from reviews.engine.redact import redact
from reviews.engine.wording import clip
from reviews.render.text import one_line

HEARTBEAT_SECONDS = 15
MAX_ERROR_LENGTH = 1000

logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The work is no longer wanted: it was cancelled, superseded or given to another worker."""


def error_line(error: str) -> str:
    return clip(one_line(redact(error)), MAX_ERROR_LENGTH)


@contextmanager
def heartbeat(beat: Callable[[], object], seconds: float = HEARTBEAT_SECONDS) -> Iterator[None]:
    """Calls `beat` from a thread, since one stage can outlast the sweeper's timeout."""
    finished = threading.Event()

    def keep_beating() -> None:
        while not finished.wait(seconds):
            try:
                beat()
            except DatabaseError as error:
                logger.warning("A heartbeat could not be saved: %s", error)
                connections.close_all()
        connections.close_all()

    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
