"""How work inside a worker shows that it is alive, and where it is."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connections
from django.utils import timezone

from reviews.engine.redact import redact
from reviews.models import Run, Stage
from reviews.pipeline.progress import Log, Progress
from reviews.render.text import printable

HEARTBEAT_SECONDS = 15
MAX_STAGE_LOG_LENGTH = 64_000

logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The work is no longer wanted: it was cancelled, superseded or given to another worker."""


def stage_recorder(run: Run, is_wanted: Callable[[], bool]) -> Progress:
    """A Progress that writes the run's stages, and raises Stopped once the work is not wanted."""

    @contextmanager
    def progress(name: str) -> Iterator[Log]:
        if not is_wanted():
            raise Stopped
        stage = run.stages.create(name=name)
        row = Stage.objects.filter(pk=stage.pk, state=Stage.State.RUNNING)

        def log(line: str) -> None:
            if not is_wanted():
                raise Stopped
            stage.log = f"{stage.log}{printable(redact(line))}\n"[-MAX_STAGE_LOG_LENGTH:]
            row.update(log=stage.log)

        state = Stage.State.FAILED
        try:
            yield log
            state = Stage.State.DONE
        except Stopped:
            state = Stage.State.STOPPED
            raise
        finally:
            row.update(state=state, finished_at=timezone.now())

    return progress


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    """Calls `beat` from a thread, since one stage can outlast the sweeper's patience."""
    finished = threading.Event()

    def keep_beating() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            try:
                beat()
            except DatabaseError:
                logger.exception("A heartbeat could not be saved.")
            connections.close_all()

    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
