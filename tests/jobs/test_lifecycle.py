"""What holds for every kind of job."""

import errno
import os
import shutil
import time

import psutil
import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from django_q.models import OrmQ
from django_q.timeout import TimeoutHandler

from reviews import signals, tasks
from reviews.features.drafts.asking import request_drafts
from reviews.features.operations.monitoring import queues_without_worker
from reviews.features.runs.service import rerun
from reviews.jobs import shutdown as shutdown
from reviews.jobs.heartbeat import Stopped
from reviews.jobs.lifecycle import claim
from reviews.jobs.monitor import Monitor
from reviews.jobs.scheduling import claim_next
from reviews.jobs.sweeper import sweep
from reviews.models import DraftJob, OutboxMessage, OutwardAction, Run, StoredReview, TestJob, Walkthrough
from tests.support.jobs import go_silent


@pytest.fixture(params=[Run, TestJob, DraftJob, Walkthrough, OutwardAction])
def job(request, run):
    """A row that waits, and whose message never reached the queue."""
    made = rerun(run.subject) if request.param is Run else request.param.objects.create(run=run)
    OrmQ.objects.all().delete()
    return made


def cause_of(job):
    job.refresh_from_db()
    return next(getattr(job, name) for name in ("error", "cause", "reason") if hasattr(job, name))


def test_a_lost_worker_cannot_write_and_its_job_is_tried_again_but_not_for_ever(job):
    queue = "tests" if isinstance(job, TestJob | DraftJob) else "reviews"
    earlier = []
    for _ in range(job.MAX_CLAIMS):
        _, taken = claim_next(queue)
        assert (taken, claim_next(queue)) == (job, None)
        sweep()
        Monitor(taken).confirm()
        for lost in earlier:
            with pytest.raises(Stopped):
                Monitor(lost).confirm()
        earlier.append(taken)
        go_silent(job)
        sweep()
    assert "worker stopped" in cause_of(job)
    assert (job.state, claim_next(queue)) == ("failed", None)


def test_a_stop_hands_back_the_job_of_a_dead_worker_and_not_of_a_live_one(job, home, monkeypatch):
    monkeypatch.setattr(shutdown, "EXIT_SECONDS", 0)
    _, taken = claim_next("tests" if isinstance(job, TestJob | DraftJob) else "reviews")
    with shutdown.marked_in_progress(taken):
        shutdown.requeue_interrupted()
        assert taken.held.exists()
        [note] = (home / shutdown.MARKERS).iterdir()
        shutil.copy(note, f"{note}-of-a-killed-worker")
    shutdown.requeue_interrupted()
    assert job.queued().get().claims == 0
    assert not any((home / shutdown.MARKERS).iterdir())


def test_sweeps_replace_lost_messages_and_add_no_more(queued, watch):
    for number in range(3):
        Walkthrough.objects.create(run=queued, kind=str(number))
    OrmQ.objects.all().delete()
    sweep()
    sweep()
    assert sorted(OrmQ.objects.values_list("key", flat=True)) == ["chores", *["reviews"] * 4, "tests"]


def test_the_worker_that_lost_a_review_stores_nothing(queued, half_way):
    def hand_over(run):
        go_silent(run)
        sweep()
        claim(Run, run.pk)

    half_way(hand_over)
    tasks.review(queued.pk)
    queued.refresh_from_db()
    assert (queued.state, queued.claims, StoredReview.objects.count()) == ("running", 2, 0)


@pytest.mark.parametrize("table", ["reviews_stage", "reviews_storedreview"])
def test_a_lost_connection_does_not_cost_the_review(queued, table):
    trouble = [OperationalError("server closed the connection")]

    def flaky(execute, sql, *rest):
        if trouble and sql.startswith(f'INSERT INTO "{table}"'):
            raise trouble.pop()
        return execute(sql, *rest)

    with connection.execute_wrapper(flaky):
        tasks.review(queued.pk)
    queued.refresh_from_db()
    assert (trouble, queued.state, queued.claims) == ([], "done", 1)


@pytest.mark.parametrize(
    ("error", "cause", "claims"),
    [
        (OSError(errno.ENOSPC, "No space"), "disk is full", 1),
        (OperationalError("gone"), "database failed", 2),
    ],
)
def test_trouble_on_the_machine_is_named(queued, half_way, work, error, cause, claims):
    def meet_trouble(run):
        raise error

    half_way(meet_trouble)
    work()
    assert cause in cause_of(queued)
    assert (queued.state, queued.claims) == ("failed", claims)


@pytest.mark.slow
def test_a_git_that_hangs_fails_the_review_and_is_ended(queued, tmp_path, monkeypatch):
    git = tmp_path / "programs" / "git"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\ncase "$*" in *merge-base*) exec sleep 600;; esac\nexec {shutil.which("git")} "$@"'
    )
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{git.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("LOCALDOST_REVIEW_TIMEOUT", "1")
    with pytest.raises(SystemExit), TimeoutHandler(4):
        tasks.review(queued.pk)
    assert "time limit of 1 second at the stage “fetch”" in cause_of(queued)
    assert "sleep" not in [child.name() for child in psutil.Process().children(recursive=True)]


@pytest.mark.slow
def test_the_time_limit_holds_where_no_signal_comes(queued, half_way, monkeypatch):
    def hang(run):
        while run.held.exists():
            time.sleep(0.05)

    half_way(hang)
    monkeypatch.setenv("LOCALDOST_REVIEW_TIMEOUT", "1")
    tasks.review(queued.pk)
    assert "time limit" in cause_of(queued)


def test_news_is_repeated_until_every_receiver_has_had_it(queued, work, listen):
    heard = []

    def receive(run, **details):
        heard.append(run.state)
        assert len(heard) > 1

    listen(signals.run_finished, receive)
    work()
    sweep()
    work()
    assert heard == ["done"]
    OutboxMessage.objects.update(due_at=timezone.now())
    for _ in range(2):
        sweep()
        work()
    assert heard == ["done", "done"]


def test_skeletons_wait_for_no_test_worker(run, work):
    job = request_drafts(run, "tester").job
    work("reviews")
    assert (cause_of(job), job.state, run.drafts.exists()) == ("", "done", True)


def test_a_queue_whose_worker_is_busy_has_a_worker(queued):
    claim(Run, queued.pk)
    tasks.every_minute()
    assert queues_without_worker() == ["tests"]
