import shutil

import pytest

from reviews import tasks
from reviews.features.watches.service import add_watch, review_range, set_paused
from reviews.models import Run
from tests.support.repos import Repo
from watches.health import claim_due_polls


def seen():
    return [(run.trigger, run.subject.label, run.state) for run in Run.objects.order_by("id")]


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_only_new_commits_are_reviewed_unasked(transactional_db, repo, work, prefix):
    repo.commit({"a.py": "a = 1\n"})
    repo.branch("old")
    repo.commit({"a.py": "a = 2\n"})
    repo.git("checkout", "-q", "main")
    watch = add_watch(f"{prefix}{repo.path}")
    work()
    tasks.every_minute()
    work()
    assert seen() == []

    repo.git("branch", "level-with-main")
    repo.branch("new")
    repo.commit({"b.py": "b = 1\n"})
    repo.git("checkout", "-q", "main")
    tasks.poll(watch.pk)
    tasks.poll(watch.pk)
    work()
    assert seen() == [("pr_check", "new", "done")]

    repo.git("merge", "-q", "new")
    tasks.poll(watch.pk)
    work()
    assert seen()[1:] == [("post_merge", "main", "done")]
    assert watch.subjects.get(key="branch:new").closed_at


def test_deleting_a_branch_cancels_its_run(queued, watch, repo):
    repo.git("checkout", "-q", "main")
    repo.git("branch", "-D", "change")
    tasks.poll(watch.pk)
    assert seen() == [("pr_check", "change", "cancelled")]


def test_a_stale_local_default_branch_is_not_the_base(transactional_db, repo, tmp_path):
    repo.commit({"a.py": "a = 1\n"})
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    newest = repo.commit({"a.py": "a = 2\n"})
    clone = Repo(tmp_path / "clone")
    clone.git("fetch", "-q")
    assert add_watch(str(clone.path)).branches.get(name="main").commit == newest


def test_a_poll_is_claimed_once_and_never_while_paused(watch):
    assert (claim_due_polls(), claim_due_polls()) == ([watch.pk], [])
    set_paused(watch, True)
    assert claim_due_polls() == []
    set_paused(watch, False)
    assert claim_due_polls() == [watch.pk]


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_commits_made_during_a_pause_are_reviewed_after_it(transactional_db, repo, work, prefix):
    repo.commit({"a.py": "a = 1\n"})
    repo.branch("picked")
    repo.commit({"a.py": "a = 2\n"})
    repo.git("checkout", "-q", "main")
    watch = add_watch(f"{prefix}{repo.path}")
    tasks.poll(watch.pk)
    watch.refresh_from_db()
    set_paused(watch, True)
    repo.commit({"b.py": "b = 1\n"})
    repo.branch("meanwhile")
    repo.commit({"c.py": "c = 1\n"})
    repo.git("checkout", "-q", "main")

    review_range(watch, "main", "picked")
    tasks.poll(watch.pk)
    work()
    assert seen() == [("manual", "picked", "done")]

    set_paused(watch, False)
    tasks.poll(watch.pk)
    work()
    assert sorted(seen()[1:]) == [("post_merge", "main", "done"), ("pr_check", "meanwhile", "done")]


def test_a_paused_folder_is_reviewed_as_it_is_now(watch, repo):
    set_paused(watch, True)
    repo.branch("new")
    commit = repo.commit({"b.py": "b = 1\n"})
    run = review_range(watch, "main", "new")
    assert (run.subject.key, run.head_commit) == ("branch:new", commit)


def test_a_failed_poll_shows_until_one_works(watch, repo, tmp_path):
    shutil.move(repo.path, tmp_path / "away")
    tasks.poll(watch.pk)
    watch.refresh_from_db()
    assert (watch.health, "no folder" in watch.error) == ("error", True)

    shutil.move(tmp_path / "away", repo.path)
    tasks.poll(watch.pk)
    watch.refresh_from_db()
    assert watch.health == "watching"
