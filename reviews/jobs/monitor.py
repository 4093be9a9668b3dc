"""Saves a running job's heartbeat, log and results, and notices when the job is no longer this worker's."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from django.db import transaction
from django.db.models.functions import Now

from reviews.engine.redact import redact
from reviews.jobs.heartbeat import HEARTBEAT_SECONDS, Stopped
from reviews.jobs.lifecycle import lock
from reviews.jobs.outages import retry_on_outage
from reviews.models import Run, TestJob
from reviews.models.job import Job
from reviews.pipeline.progress import Log
from reviews.render.text import printable
from watches.models import Watch

LIVE_LINES = 200
MAX_LIVE_LOG_LENGTH = 32_000


class Monitor:
    def __init__(self, job: Job) -> None:
        self.ended = threading.Event()
        self.stage = ""
        self.run = cast(Run, getattr(job, "run", job))
        self._job = job
        self._lines: deque[str] = deque(maxlen=LIVE_LINES)
        self._saved_lines: deque[str] = deque()
        self._saved_at = time.monotonic()
        self._status: dict[str, str] = {}

    @property
    def watch(self) -> Watch:
        return (isinstance(self._job, TestJob) and self._job.watch) or self.run.watch

    def log(self, line: str) -> None:
        """For a job that has a `log` column."""
        self._lines.append(line)

    def set_status(self, sentence: str) -> None:
        """For a job that has a `status` column. It is saved with the next line of the log."""
        self._status = {"status": sentence}

    @contextmanager
    def progress(self, stage: str) -> Iterator[Log]:
        self.stage = stage
        yield self.log

    def is_wanted(self) -> bool:
        return not self.ended.is_set()

    def beat(self) -> None:
        """Mostly it only reads, since SQLite has one writer at a time."""
        if self._lines.copy() != self._saved_lines or time.monotonic() - self._saved_at > HEARTBEAT_SECONDS:
            is_held = self._save()
        else:
            is_held = self._job.held.exists()
        if not is_held:
            self.ended.set()

    def confirm(self) -> None:
        """Raises Stopped if the claim is lost. Inside a transaction, the claim then lasts until its end."""
        if not self._save():
            raise Stopped

    def commit(self, step: Callable[..., object], *args: object) -> None:
        """Stores a result in one transaction, under the run's lock, and only while the claim holds."""

        @transaction.atomic
        def guarded() -> None:
            lock(self.run)
            self.confirm()
            step(*args)

        retry_on_outage(guarded)

    def _save(self) -> bool:
        lines = self._lines.copy()
        log = {"log": printable(redact("\n".join(lines)))[-MAX_LIVE_LOG_LENGTH:]} if lines else {}
        is_held = self._job.held.update(heartbeat_at=Now(), **log, **self._status)
        self._saved_lines, self._saved_at = lines, time.monotonic()
        return bool(is_held)
