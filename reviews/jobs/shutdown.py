"""A job that an orderly stop cuts short is queued again at once, and keeps all its attempts."""

import fcntl
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from localdost.base.paths import home
from reviews.jobs.kinds import KINDS
from reviews.jobs.lifecycle import undo_claim
from reviews.models.job import Job

MARKERS = "jobs-in-progress"  # under LOCALDOST_HOME
EXIT_SECONDS = 2


@contextmanager
def marked_in_progress(job: Job) -> Iterator[None]:
    """A worker that is killed leaves the marker behind, and the system unlocks it."""
    os.makedirs(home(MARKERS), exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=home(MARKERS), buffering=0) as marker:
        fcntl.flock(marker, fcntl.LOCK_EX)
        marker.write(_name(job))
        yield


def requeue_interrupted() -> None:
    """For the supervisor, once it has killed its workers. Another supervisor's workers keep their jobs."""
    deadline, cut_short = time.monotonic() + EXIT_SECONDS, set()
    for path in Path(home(MARKERS)).glob("*"):
        with suppress(FileNotFoundError), path.open("rb") as marker:
            if (name := marker.read()) and _is_unlocked_by(deadline, marker):
                path.unlink()
                cut_short.add(name)
    for kind in KINDS if cut_short else ():
        for job in kind.running().only("claims"):
            if _name(job) in cut_short:
                undo_claim(job.held, kind.queue)


def _name(job: Job) -> bytes:
    return f"{job._meta.label} {job.pk} {job.claims}".encode()


def _is_unlocked_by(deadline: float, marker: IO[bytes]) -> bool:
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
