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

NOTES = "jobs-in-progress"  # under LOCALDOST_HOME
DYING_SECONDS = 2


@contextmanager
def noted(job: Job) -> Iterator[None]:
    """A worker that is killed leaves the note behind, and the system unlocks it."""
    os.makedirs(home(NOTES), exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=home(NOTES), buffering=0) as note:
        fcntl.flock(note, fcntl.LOCK_EX)
        note.write(_name(job))
        yield


def hand_back() -> None:
    """For the supervisor, once it has killed its workers. Another's in the same folder keep their jobs."""
    deadline, cut_short = time.monotonic() + DYING_SECONDS, set()
    for path in Path(home(NOTES)).glob("*"):
        with suppress(FileNotFoundError), path.open("rb") as note:
            if (name := note.read()) and _is_unlocked_by(deadline, note):
                path.unlink()
                cut_short.add(name)
    for kind in KINDS if cut_short else ():
        for job in kind.running().only("claims"):
            if _name(job) in cut_short:
                undo_claim(job.held, kind.queue)


def _name(job: Job) -> bytes:
    return f"{job._meta.label} {job.pk} {job.claims}".encode()


def _is_unlocked_by(deadline: float, note: IO[bytes]) -> bool:
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(note, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
