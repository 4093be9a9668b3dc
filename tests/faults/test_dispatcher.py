import errno
import os
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from localdost.base.queue import enqueue, messages_waiting
from localdost.server import dispatcher
from localdost.server.children import STOP_SIGNALS, Children, catch_stop_signals
from tests.support.faults.processes import family, is_alive, until

pytestmark = pytest.mark.slow


def hang():
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    subprocess.run(["sleep", "600"])


def test_a_queue_keeps_to_its_workers_and_ends_those_that_no_signal_reaches(transactional_db, monkeypatch):
    monkeypatch.setenv("LOCALDOST_REVIEW_TIMEOUT", "1")
    monkeypatch.setattr(dispatcher, "GRACE_SECONDS", 0)
    for _ in range(3):
        enqueue(f"{__name__}.hang", queue="reviews")
    workers = Children(os.setpgrp)

    def processes():
        return [each for pid in workers.running for each in family(psutil.Process(pid))]

    def dispatch():
        workers.reap()  # of two that reach for one message, the slower exits
        dispatcher.scale(workers, "reviews")

    try:
        until(lambda: len(processes()) == 4, dispatch)
        assert (len(workers.running), messages_waiting("reviews")) == (2, 1)
        stuck = processes()
        until(lambda: not any(map(is_alive, stuck)), workers.reap)
    finally:
        workers.stop(dispatcher.EXIT_AFTER_TASK, keep_waiting=lambda: False)


def work_until_removed(marker):
    Path(marker).touch()
    while Path(marker).exists():
        time.sleep(0.05)


@pytest.fixture
def busy_workers(transactional_db, tmp_path):
    """One worker, in the middle of a task. Its parent handles stop signals, as the dispatcher does."""
    usual = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    catch_stop_signals()
    workers, marker = Children(os.setpgrp), tmp_path / "started"
    try:
        enqueue(f"{__name__}.work_until_removed", str(marker), queue="tests")
        dispatcher.scale(workers, "tests")
        until(marker.exists)
        yield workers
    finally:
        workers.stop(dispatcher.EXIT_AFTER_TASK, keep_waiting=lambda: False)
        for number, handler in usual.items():
            signal.signal(number, handler)


def test_a_fork_that_fails_for_want_of_memory_ends_no_job_and_loses_no_message(busy_workers, monkeypatch):
    def refuse():
        raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))

    monkeypatch.setattr(os, "fork", refuse)
    enqueue("reviews.tasks.deliver", queue="chores")
    open_files = psutil.Process().num_fds()

    assert [dispatcher.scale(busy_workers, "chores") for _ in range(5)] == [False] * 5

    assert psutil.Process().num_fds() <= open_files
    assert (busy_workers.reap(), len(busy_workers.running), messages_waiting("chores")) == ([], 1, 1)


def test_a_busy_worker_ends_on_sigterm(busy_workers):
    [pid] = busy_workers.running
    os.kill(pid, signal.SIGTERM)
    assert until(busy_workers.reap) == [("tests queue", -signal.SIGTERM)]


def test_a_worker_that_is_asked_to_stop_finishes_its_task_and_takes_no_other(busy_workers, tmp_path):
    enqueue(f"{__name__}.work_until_removed", str(tmp_path / "second"), queue="tests")
    [pid] = busy_workers.running
    os.kill(pid, dispatcher.EXIT_AFTER_TASK)
    (tmp_path / "started").unlink()
    assert until(busy_workers.reap) == [("tests queue", 0)]
    assert messages_waiting("tests") == 1
