"""Records where a review is, and what each stage logged."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from reviews.engine.redact import redact
from reviews.jobs.heartbeat import Stopped
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import retry_on_outage
from reviews.models import Run, Stage
from reviews.pipeline.progress import Log, Progress
from reviews.render.text import printable

MAX_STAGE_LOG_LENGTH = 64_000


def stage_recorder(run: Run, monitor: Monitor) -> Progress:
    """A Progress that raises Stopped once the work is not wanted."""

    @transaction.atomic
    def begin(name: str) -> Stage:
        monitor.confirm()
        return run.stages.create(name=name)

    @contextmanager
    def progress(name: str) -> Iterator[Log]:
        monitor.stage = name
        stage = retry_on_outage(lambda: begin(name))
        # Whoever takes the run from this worker stops its stages.
        row = Stage.objects.filter(pk=stage.pk, state=Stage.State.RUNNING)

        def log(line: str) -> None:
            stage.log = f"{stage.log}{printable(redact(line))}\n"[-MAX_STAGE_LOG_LENGTH:]
            if not retry_on_outage(lambda: row.update(log=stage.log) or run.held.exists()):
                raise Stopped

        state = Stage.State.FAILED
        try:
            yield log
            state = Stage.State.DONE
        except Stopped:
            state = Stage.State.STOPPED
            raise
        finally:
            retry_on_outage(lambda: row.update(state=state, finished_at=timezone.now()))

    return progress
