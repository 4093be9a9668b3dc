"""What the queues run. Each task is safe to run twice."""

import logging

from reviews.features.github.delivery import deliver_batch
from reviews.features.operations.monitoring import record_heartbeat
from reviews.features.operations.retention import trim_when_due
from reviews.features.tests.leftovers import remove_leftovers
from reviews.features.watches.polling import poll_unless_busy
from reviews.jobs import outbox
from reviews.jobs.kinds import REVIEW, TESTS
from reviews.jobs.polls import queue_due_polls
from reviews.jobs.scheduling import claim_next
from reviews.jobs.sweeper import sweep
from reviews.jobs.working import work_now, work_on
from reviews.signals import minute_passed

logger = logging.getLogger(__name__)


def work(queue: str) -> None:
    """Does the queue's next job, if it has one."""
    record_heartbeat(queue)
    if claimed := claim_next(queue):
        work_on(*claimed)
    else:
        trim_when_due()  # this machine has mirrors too, and may never get the minute's task
    if queue == "tests":  # here, since they are on the machine that ran the tests
        remove_leftovers()


def review(run_id: int) -> None:
    work_now(REVIEW, run_id)


def run_tests(job_id: int) -> None:
    work_now(TESTS, job_id)


def deliver() -> None:
    outbox.deliver_due()


def deliver_github(watch_id: int) -> None:
    deliver_batch(watch_id)


def poll(watch_id: int) -> None:
    poll_unless_busy(watch_id)


def every_minute() -> None:
    record_heartbeat("chores")  # under load that queue is never empty, and so gets no message from the sweep
    for step in (sweep, remove_leftovers, queue_due_polls):
        try:
            step()
        except Exception:
            logger.exception("%s failed, and is tried again in a minute.", step.__name__)
    minute_passed.send_robust(None)
