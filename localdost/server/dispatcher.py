"""Forks django-q2 workers while a queue has messages. A worker exits soon after its queue is empty."""

import faulthandler
import logging
import multiprocessing
import os
import pydoc
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from django_q.monitor import save_task
from django_q.scheduler import scheduler
from django_q.worker import worker

from localdost.base.queue import broker_of, capacity, messages_waiting, pools_of, take_message
from localdost.server.children import Children, stop_requests

POLL_SECONDS = 0.2
OUTAGE_POLL_SECONDS = 5
SCHEDULER_SECONDS = 30
MAX_IDLE_SECONDS = 5
# A job ends itself at its limit, with a cause. django-q2 then interrupts a worker that is still stuck.
GRACE_SECONDS = 10
KILL_SECONDS = 3  # later still, for one that no signal reaches
EXIT_AFTER_TASK = signal.SIGHUP  # to a worker; SIGTERM ends one at once
NICENESS = 5  # at 10, other programs on a busy machine starve the workers
SESSION_NICENESS = 2  # for all workers together; it weighs as much as two processes at 5

logger = logging.getLogger(__name__)


def dispatch(queues: Sequence[str]) -> None:
    """Until a stop signal. Then the workers may finish their jobs, for as long as the supervisor waits."""
    _lower_priority()
    workers = Children(os.setpgrp)
    poll_at, schedule_at = 0.0, time.monotonic() + SCHEDULER_SECONDS
    try:
        while not stop_requests:
            for name, status in workers.reap():
                if status:
                    logger.error("A worker of the %s ended with status %s.", name, status)
            if time.monotonic() > poll_at and not all(scale(workers, pool) for pool in pools_of(queues)):
                poll_at = time.monotonic() + OUTAGE_POLL_SECONDS
            if "chores" in queues and time.monotonic() > schedule_at:
                scheduler(broker_of("chores"))
                schedule_at = time.monotonic() + SCHEDULER_SECONDS
            time.sleep(POLL_SECONDS)
    finally:
        workers.stop(EXIT_AFTER_TASK, lambda: bool(stop_requests))


def _lower_priority() -> None:
    """GitHub waits only so long for a webhook's answer, and a person for a page."""
    os.nice(NICENESS)
    with suppress(OSError):  # Linux may share the processor among sessions first, and this is one
        Path("/proc/self/autogroup").write_text(str(SESSION_NICENESS))


def scale(workers: Children, queue: str) -> bool:
    """Starts a worker for each waiting message, up to the queue's capacity. False if it cannot now."""
    name = f"{queue} queue"
    free = capacity(queue).workers - list(workers.running.values()).count(name)
    waiting = messages_waiting(queue) if free else 0
    try:
        for _ in range(min(waiting or 0, free)):
            workers.start(name, partial(_work, queue))
    except OSError as error:  # the jobs that are running go on, and may free what is missing
        logger.warning("No worker could be started for the %s: %s", name, error)
        return False
    return waiting is not None


def _work(queue: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    tasks = TaskSource(queue)
    timer = multiprocessing.get_context("fork").Value("f", -1)  # other contexts start a helper process
    worker(tasks, tasks, timer, tasks.seconds)


class TaskSource:
    """Stands in for the task queue and the result queue that a django-q2 cluster gives its workers."""

    def __init__(self, queue: str) -> None:
        self.queue, self.seconds = queue, capacity(queue).seconds + GRACE_SECONDS
        self._started = time.monotonic()

    def get(self) -> dict[str, Any] | str:
        """A worker waits for as long as it has lived, so a burst keeps it warm and a lone task does not."""
        # This timer needs no interpreter lock, and logs where the worker was stuck.
        faulthandler.dump_traceback_later(MAX_IDLE_SECONDS + self.seconds + KILL_SECONDS, exit=True, file=2)
        now = time.monotonic()
        deadline = now + min(now - self._started, MAX_IDLE_SECONDS)
        while not stop_requests:
            if task := take_message(self.queue):
                if pydoc.locate(task["func"]):  # an earlier release may have queued one that is gone
                    return task
            elif time.monotonic() > deadline:
                break
        return "STOP"

    def put(self, task: dict[str, Any]) -> None:
        if not task["success"]:
            logger.error("The task %s failed: %s", task["func"], task["result"])
            save_task(task, broker_of(self.queue))
