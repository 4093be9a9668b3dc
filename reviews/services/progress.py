"""How work inside a worker shows that it is alive, and where it is."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connections
from django.db.models import Model
from django.utils import timezone

from localdost.logs import logs_about_run
from reviews.engine.errors import InputError
from reviews.engine.redact import redact
from reviews.engine.wording import clip
from reviews.models import Run, Stage
from reviews.pipeline.progress import Log, Progress
from reviews.render.text import one_line, printable

HEARTBEAT_SECONDS = 15
MAX_STAGE_LOG_LENGTH = 64_000
MAX_ERROR_LENGTH = 1000

logger = logging.getLogger(__name__)


class Stopped(Exception):
    """The work is no longer wanted: it was cancelled, superseded or given to another worker."""


def error_line(error: str) -> str:
    return clip(one_line(redact(error)), MAX_ERROR_LENGTH)


@contextmanager
def failures_reported(work: Model, fail: Callable[[str], object], too_long: str) -> Iterator[None]:
    """Gives `fail` one sentence for whatever ends the work early, unless it was told to stop."""
    with logs_about_run(getattr(work, "run_id", work.pk)):
        logger.info("%s started.", work)
        try:
            yield
        except Stopped:
            logger.info("%s was stopped.", work)
        except InputError as error:
            logger.warning("%s failed: %s", work, error_line(str(error)))
            fail(error_line(str(error)))
        except SystemExit:
            # How the queue ends a task at its time limit.
            logger.warning("%s passed its time limit.", work)
            fail(too_long)
            raise
        except Exception as error:
            logger.exception("%s failed.", work)
            cause = f"localdost met an error of its own ({type(error).__name__}: {error})."
            fail(error_line(f"{cause} The worker's log has the details."))
        else:
            logger.info("%s ended.", work)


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
def heartbeat(beat: Callable[[], object], seconds: float = HEARTBEAT_SECONDS) -> Iterator[None]:
    """Calls `beat` from a thread, since one stage can outlast the sweeper's patience."""
    finished = threading.Event()

    def keep_beating() -> None:
        while not finished.wait(seconds):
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
