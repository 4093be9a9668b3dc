"""What a worker does around any job: it keeps the claim alive, and says why the job ended early."""

import errno
import logging
import time
from contextlib import nullcontext, suppress

from localdost.base.logs import logs_about_run
from localdost.base.queue import capacity
from reviews.engine.errors import InputError
from reviews.engine.wording import count
from reviews.jobs.heartbeat import Stopped, error_line, heartbeat
from reviews.jobs.kinds import Kind
from reviews.jobs.lifecycle import claim, hand_over, requeue, wake_worker
from reviews.jobs.monitor import Monitor
from reviews.jobs.outages import DATABASE_TROUBLE, retry_on_outage
from reviews.jobs.scheduling import others_wait
from reviews.jobs.shutdown import marked_in_progress
from reviews.models.job import Job
from reviews.repos.mirror import MirrorDamaged, verify_mirror_on_error

CHECK_SECONDS = 1  # how often the log is saved and a cancel is looked for
DISK_FULL = "The worker's disk is full. Make room under LOCALDOST_HOME, then try again."

logger = logging.getLogger(__name__)


def work_now(kind: Kind, job_id: int) -> None:
    """Out of turn, in this process. Only the first caller gets the job."""
    if job := claim(kind.model, job_id):
        work_on(kind, job)


def work_on(kind: Kind, job: Job) -> None:
    monitor, seconds = Monitor(job), capacity(kind.queue).seconds
    deadline = time.monotonic() + seconds

    def too_slow() -> str:
        limit = count(seconds, "second") if seconds % 60 else count(seconds // 60, "minute")
        where = f" at the stage “{monitor.stage}”" if monitor.stage else ""
        return f"It passed its time limit of {limit}{where}. {kind.if_too_slow}"

    def check() -> None:
        # From this thread, because the job's own may be stuck where no signal reaches it.
        if time.monotonic() > deadline and kind.fail(job.held, too_slow()):
            logger.warning("%s passed its time limit.", job)
        if kind.gives_way and others_wait(kind.queue):
            hand_over(job, kind.queue)
        monitor.beat()

    def fail(cause: str) -> None:
        with suppress(Stopped):  # then that is why it broke off
            retry_on_outage(monitor.confirm)  # saves the log's last lines
            logger.warning("%s failed: %s", job, error_line(cause))
            retry_on_outage(lambda: kind.fail(job.held, error_line(cause)))

    def try_again(cause: str) -> None:
        logger.warning("%s was cut short: %s", job, error_line(cause))
        retry_on_outage(lambda: requeue(kind, job.held, error_line(cause)))

    with nullcontext() if kind.of_a_watch else logs_about_run(monitor.run.pk):
        logger.info("%s started.", job)
        try:
            with (
                marked_in_progress(job),
                heartbeat(check, CHECK_SECONDS),
                verify_mirror_on_error(monitor.watch.location),
            ):
                kind.run(job, monitor)
        except Stopped:
            logger.info("%s was stopped.", job)
        except MirrorDamaged as error:
            try_again(str(error))
        except InputError as error:
            fail(str(error))
        except DATABASE_TROUBLE as error:
            try_again(f"The database failed ({error}). Check it and its disk, then try again.")
        except SystemExit:  # how django-q2 ends a task at its time limit
            fail(too_slow())
            raise
        except Exception as error:
            logger.exception("%s met an error.", job)
            fail(_cause_of(error))
        else:
            logger.info("%s ended.", job)
    if kind.one_at_a_time and retry_on_outage(kind.queued().exists):
        wake_worker(kind.queue)  # the worker that was woken for it had to leave it


def _cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    cause = f"localdost met an error of its own ({type(error).__name__}: {error})."
    return f"{cause} The worker's log has the details."
