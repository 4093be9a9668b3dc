"""Jobs that never get to run a test."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from reviews import tasks
from reviews.engine.errors import InputError
from reviews.features.runs import service as runs
from reviews.features.runs.evidence import assessed
from reviews.features.tests import service as testruns
from reviews.features.tests.leftovers import staging_folder
from reviews.features.tests.options import run_options
from reviews.features.watches.service import review_range
from reviews.jobs.lifecycle import claim
from reviews.jobs.sweeper import sweep
from reviews.models import TestJob
from tests.support.testruns import HARMLESS_EDIT, fresh
from watches.models import Watch


@pytest.fixture
def reviewed(push, work):
    run = push(HARMLESS_EDIT)
    work()
    return fresh(run)


def test_a_queued_job_holds_the_verdict_open_and_waits_in_its_own_queue(reviewed):
    assert (reviewed.state, reviewed.status) == ("done", "testing")
    assert assessed(reviewed).verdict.conclusion != "success"
    assert list(OrmQ.objects.values_list("key", flat=True)) == ["tests"]
    assert testruns.request_tests(reviewed, "tester") == reviewed.test_jobs.get()


def test_a_change_to_a_document_queues_the_tests_too(push, work):
    run = push({"README.md": "A shop\n"})
    work()
    assert (fresh(run).status, run.test_jobs.get().kind) == ("testing", "selection")


def test_tests_can_be_turned_off(shop, push, work):
    Watch.objects.update(run_tests=False)
    run = push(HARMLESS_EDIT)
    work()
    assert fresh(run).status in ("not_tested", "needs_testing")
    with pytest.raises(InputError, match="turned off"):
        testruns.request_tests(run)


def test_turning_them_off_stops_a_job_that_has_not_started(reviewed, work):
    Watch.objects.update(run_tests=False)
    work("tests")
    assert "turned off" in fresh(reviewed).verdict_reason


def test_a_cancelled_job_leaves_the_run_incomplete_and_can_be_asked_again(reviewed, work):
    testruns.cancel_tests(reviewed, "tester")
    work("tests")
    run = fresh(reviewed)
    assert (run.status, run.verdict_reason) == ("incomplete", "The tests were cancelled by tester.")
    assert assessed(run).test_run is None
    testruns.request_tests(run)
    assert fresh(run).status == "testing"


def test_a_new_push_supersedes_the_tests_of_a_finished_review(reviewed, push):
    push({"cart.py": "def add(*args): pass\n"})
    assert reviewed.test_jobs.get().state == "superseded"
    assert fresh(reviewed).status == "incomplete"
    with pytest.raises(InputError, match="newer run"):
        testruns.request_tests(reviewed)


def test_closing_the_change_cancels_its_tests(shop, reviewed):
    runs.close_subject(shop, reviewed.subject.key)
    assert "merged or closed" in fresh(reviewed).verdict_reason


def test_tests_stop_with_their_review(push):
    run = push(HARMLESS_EDIT)
    job = testruns.request_tests(run)
    runs.cancel(run)
    assert TestJob.objects.get(pk=job.pk).state == "cancelled"
    assert fresh(run).status == "cancelled"


def test_a_killed_job_loses_its_files_and_is_tried_once_more(reviewed):
    for _ in range(2):
        assert fresh(reviewed).status == "testing"
        left = Path(staging_folder(claim(TestJob, reviewed.test_jobs.get().pk)))
        left.mkdir(parents=True)
        tasks.every_minute()
        assert left.exists()
        TestJob.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=5))
        tasks.every_minute()
        assert not left.exists()
    assert fresh(reviewed).status == "incomplete"
    assert "worker stopped" in fresh(reviewed).verdict_reason


def test_the_sweeper_queues_a_lost_job_again(reviewed):
    OrmQ.objects.all().delete()
    sweep()
    assert OrmQ.objects.filter(key="tests").count() == 1


def test_a_fork_waits_for_approval_of_each_commit(push, work):
    run = push(HARMLESS_EDIT, fork=True)
    work()
    assert testruns.waits_for_approval(run)
    assert f"maintainer approves {run.head_commit[:7]}" in fresh(run).verdict_reason
    for ask in (testruns.request_tests, lambda run: testruns.request_trial(run, "")):
        with pytest.raises(InputError, match="must approve"):
            ask(run)
    assert not OrmQ.objects.exists()

    assert testruns.approve(run, "owner").state == "queued"
    again = runs.rerun(run.subject)
    work()
    assert not testruns.waits_for_approval(again)

    later = push({"cart.py": "def add(*args): pass\n"}, fork=True)
    work()
    assert testruns.waits_for_approval(later)
    with pytest.raises(InputError, match="newer run"):
        testruns.approve(again, "owner")
    assert testruns.waits_for_approval(later)


def test_approval_may_come_before_the_review(push, work):
    run = push(HARMLESS_EDIT, fork=True)
    testruns.approve(run, "owner")
    work()
    assert run.test_jobs.get().state == "queued"


def test_a_fork_is_never_trusted_and_gets_no_variables(shop, push):
    Watch.objects.update(test_variables='{"TOKEN": "made-up"}')
    own, fork = (push(HARMLESS_EDIT, name, fork=name == "fork") for name in ("own", "fork"))
    own, fork = (run_options(testruns.approve(fresh(run)), "") for run in (own, fork))
    assert (own.sandbox, own.variables) == ("trusted", {"TOKEN": "made-up"})
    assert (fork.sandbox, fork.variables) == ("auto", {})
    assert own.head_scope != fork.head_scope


def test_a_range_that_names_a_forks_commit_is_a_fork(shop, repo, push, monkeypatch):
    from reviews.repos.git import Git

    own, fork = push(HARMLESS_EDIT, "own"), push({"more.py": "x = 1\n"}, "fork", fork=True)
    monkeypatch.setattr("reviews.features.runs.repositories.open_mirror", lambda url: Git(str(repo.path)))
    shop.source = Watch.Source.GITHUB
    assert review_range(shop, fork.base_commit, fork.head_commit).subject.is_fork
    assert not review_range(shop, own.base_commit, own.head_commit).subject.is_fork


def test_resetting_the_default_branch_backwards_queues_nothing(shop, repo):
    repo.commit(HARMLESS_EDIT)
    tasks.poll(shop.pk)
    repo.git("reset", "--hard", "HEAD~")
    tasks.poll(shop.pk)
    assert shop.runs.count() == 1
    head = repo.commit({"more.py": "x = 1\n"})
    tasks.poll(shop.pk)
    assert shop.runs.latest("id").head_commit == head
