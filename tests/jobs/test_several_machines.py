import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest
from django.db import connection, connections
from django.utils import timezone

from localdost.base.exclusive import exclusive
from reviews import tasks
from reviews.features.runs.spending import budget_for
from reviews.features.watches.service import add_watch, review_range
from reviews.jobs.scheduling import claim_next
from reviews.models import Walkthrough
from watches.health import claim_due_polls
from watches.models import Watch


def test_the_daily_ceiling_has_one_spender_at_a_time(run, tmp_path, monkeypatch):
    run.watch.max_daily_cost_usd, name = 1, f"spending-{run.watch_id}"
    with budget_for(run.watch, run.watch.runs.all()):
        if connection.vendor == "postgresql":  # as on another machine
            monkeypatch.setenv("LOCALDOST_HOME", str(tmp_path / "elsewhere"))
        connection.close()
        with exclusive(name, wait=False) as is_free, exclusive("another", wait=False) as other_is_free:
            assert (is_free, other_is_free) == (False, True)
    with exclusive(name, wait=False) as is_free:
        assert is_free


def test_a_poll_that_hangs_is_not_joined_by_the_next(watch):
    Watch.objects.update(polled_at=None)
    with exclusive(f"poll-{watch.pk}"):
        tasks.poll(watch.pk)
    assert Watch.objects.get().polled_at is None
    tasks.poll(watch.pk)
    assert Watch.objects.get().polled_at


def test_workers_that_race_take_each_job_once(run):
    jobs = Walkthrough.objects.bulk_create(Walkthrough(run=run) for _ in range(20))

    def take_all(worker):
        taken = [job.pk for _, job in iter(lambda: claim_next("reviews"), None)]
        connections.close_all()
        return taken

    with ThreadPoolExecutor(4) as workers:
        taken = [pk for each in workers.map(take_all, range(4)) for pk in each]
    assert sorted(taken) == [job.pk for job in jobs]


@pytest.mark.slow
def test_pushes_are_reviewed_once_by_two_clusters_through_a_real_redis(program, pytestconfig):
    program("redis-server")
    small = ["--pushes", "6", "--watches", "2", "--seconds", "0.1", "--sqlite"]
    command = [sys.executable, "-m", "benchmarks.burst", *small]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert 'Runs: {"done": 6}' in done.stdout


def test_refs_are_compared_as_the_last_poll_saw_them_on_whichever_machine(watch, repo, tmp_path, monkeypatch):
    remote = add_watch(f"file://{repo.path}")
    for number in range(2):  # first this machine has no mirror, then an old one
        newest = repo.commit({"a.py": f"a = {number}\n"})
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("LOCALDOST_HOME", str(tmp_path / "elsewhere"))
            tasks.poll(remote.pk)
        assert review_range(remote, "main~1", "main").head_commit == newest


def test_a_poll_that_was_slow_to_fail_is_not_repeated_at_once(watch, repo, monkeypatch):
    assert claim_due_polls() == [watch.pk]
    monkeypatch.setattr(
        "reviews.features.watches.polling.time", SimpleNamespace(monotonic=count(0, 120).__next__)
    )
    soon = timezone.now() + timedelta(minutes=5)
    tasks.poll(watch.pk)
    assert Watch.objects.get().next_poll_at < soon
    shutil.rmtree(repo.path)
    tasks.poll(watch.pk)
    assert Watch.objects.get().next_poll_at > soon
