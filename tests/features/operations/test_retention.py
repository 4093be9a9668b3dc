import os
import time
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from django_q.models import Failure

from localdost.base.storage import storage
from reviews import tasks
from reviews.features.checklist.service import mark_tested
from reviews.features.operations.retention import trim, trim_when_due
from reviews.features.runs.artifacts import keep
from reviews.features.runs.evidence import assessed
from reviews.features.watches.service import review_branch
from reviews.models import Run, Subject, TestJob
from reviews.repos.commits import fetch_commits, has_commit
from reviews.repos.mirror import mirror_path, update_mirror
from watches.models import Watch


def age(path, days):
    os.utime(path, (time.time() - days * 86_400,) * 2)


@pytest.fixture
def old_run(run):
    long_ago = timezone.now() - timedelta(days=91)
    Run.objects.update(created_at=long_ago)
    run.stages.update(finished_at=long_ago, log="a line")
    age(storage().path(keep(run, "old.png", ContentFile(b"old")).location), days=91)
    return run


def test_old_artifacts_and_logs_go_and_what_people_entered_stays(old_run, tester, home, settings):
    mark_tested(old_run, assessed(old_run).what_to_test[0].key, "failed", tester, "Oversold")
    keep(old_run, "repeated.png", ContentFile(b"new"))
    Subject.objects.update(closed_at=timezone.now())
    review = assessed(old_run)

    settings.LOCALDOST_KEEP_DAYS = 0
    trim()
    assert old_run.artifacts.count() == 2
    assert not old_run.stages.filter(log="")

    settings.LOCALDOST_KEEP_DAYS = 90
    trim_when_due()
    assert os.listdir(home / "artifacts") == [old_run.artifacts.get(name="repeated.png").location]
    assert not old_run.stages.exclude(log="")
    assert assessed(Run.objects.get()) == review


@pytest.mark.parametrize(("key", "is_kept"), [("branch:change", True), ("pr:1", True), ("merge:abc", False)])
def test_an_open_change_keeps_its_logs_and_artifacts(old_run, key, is_kept):
    Subject.objects.update(key=key)
    long_ago = timezone.now() - timedelta(days=91)
    job = old_run.test_jobs.create(state="done", log="1 failed", heartbeat_at=long_ago)
    trim()
    job.refresh_from_db()
    kept = [job.log, old_run.stages.exclude(log=""), old_run.artifacts.all()]
    assert list(map(bool, kept)) == [is_kept] * 3


def test_an_earlier_push_of_an_open_change_keeps_only_its_logs(old_run, watch, repo):
    repo.commit({"later.py": "a = 1\n"})
    review_branch(watch, "change")
    trim()
    assert (old_run.stages.filter(log="").exists(), old_run.artifacts.exists()) == (False, False)


def test_only_a_mirror_that_is_idle_and_unwatched_goes(watch):
    watched, idle, recent = watch.location, f"file://{watch.location}", f"file://{watch.location}/.git"
    for source, days in ((watched, 400), (idle, 31), (recent, 31)):
        update_mirror(source)
        age(f"{mirror_path(source)}.lock", days)
    update_mirror(recent)
    trim()
    assert [Path(mirror_path(source)).exists() for source in (watched, idle, recent)] == [True, False, True]


def test_old_records_of_failed_tasks_go(db):
    for days in (31, 1):
        at = timezone.now() - timedelta(days=days)
        Failure.objects.create(id=str(days), started=at, stopped=at, success=False)
    trim()
    assert Failure.objects.get().id == "1"


def test_a_mirror_lets_go_of_commits_that_no_recent_or_open_run_needs(old_run, watch, repo):
    forgotten = repo.commit({"later.py": "a = 1\n"})
    Watch.objects.update(source=Watch.Source.GITHUB)
    needed = {old_run.base_commit, old_run.head_commit}
    git = fetch_commits(watch.location, [*needed, forgotten], str)
    TestJob.objects.all().delete()
    tasks.work("tests")  # as on a machine that has no other queue
    assert set(git.line("for-each-ref", "--format=%(objectname)").split()) == needed
    assert has_commit(fetch_commits(watch.location, [forgotten], str), forgotten)
