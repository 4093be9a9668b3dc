import os
import signal
import subprocess

import psutil
import pytest

from localdost.base.queue import enqueue, messages_waiting
from localdost.server import dispatcher
from localdost.server.children import Children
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

    try:
        until(lambda: len(processes()) == 4, lambda: dispatcher.scale(workers, "reviews"))
        assert (len(workers.running), messages_waiting("reviews")) == (2, 1)
        stuck = processes()
        until(lambda: not any(map(is_alive, stuck)), workers.reap)
    finally:
        workers.stop(keep_waiting=lambda: False)
