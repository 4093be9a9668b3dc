"""Blobs come through a kept git, a stream or a second core, and must be the same each way."""

import os

import pytest

from reviews.engine.index.commit import index_of
from reviews.engine.index.per_blob import facts_per_blob
from reviews.repos import blobs
from reviews.repos.git import Git
from reviews.repos.ranges import open_change
from reviews.repos.second_core import on_second_core


@pytest.mark.parametrize("count", [3, 150])
def test_missing_and_huge_blobs_are_left_out(repo, facts, monkeypatch, count):
    monkeypatch.setattr(blobs, "MAX_BLOB_BYTES", 100)
    files = {f"{n}.txt": f"text {n}" for n in range(count)} | {"empty.txt": ""}
    commit = repo.commit(files | {"0-huge.txt": "x" * 101})
    with open_change(str(repo.path), commit, commit) as change:
        change.head.files["0-missing.txt"] = "1" * 40
        assert facts_per_blob(change.head, facts, "text", sorted(change.head.files), str.strip) == files
    assert change.head.text("1.txt").strip() == "text 1"


def test_reading_goes_on_after_the_kept_git_dies(repo):
    commit = repo.commit({"a.txt": "a", "b.txt": "b"})
    with open_change(str(repo.path), commit, commit) as change:
        assert change.head.text("a.txt").strip() == "a"
        kept = change.head.repository.reader._kept
        kept.kill()
        kept.wait()
        assert change.head.text("b.txt").strip() == "b"


def test_work_runs_in_another_process():
    with on_second_core(lambda: {"pid": b"%d" % os.getpid()}) as result:
        assert int(result()["pid"]) != os.getpid()


def test_an_error_in_the_other_process_is_raised_here():
    with on_second_core(lambda: {"a": bytes(-1)}) as result, pytest.raises(ValueError, match="negative"):
        result()


def test_routes_are_saved_only_when_every_file_was_read(repo, facts, monkeypatch):
    app = "from flask import Flask\napp = Flask('a')\n@app.get('/cart')\ndef cart(): pass\n"
    commit = repo.commit({"app.py": app})

    def routes():
        return index_of(repo.between(commit, commit).head, facts).routes

    with monkeypatch.context() as patch:
        patch.setattr(blobs, "MAX_BLOB_BYTES", 10)
        assert routes() == []
    fresh = routes()
    assert [route.label for route in fresh] == ["GET /cart"]
    assert routes() == fresh


def test_an_untracked_repository_without_a_commit_is_passed_over(repo):
    commit = repo.commit({"a.txt": "a"})
    (repo.path / "a.txt").write_text("b")
    Git(str(repo.path)).run("init", "-q", "nested")
    (repo.path / "nested" / "b.txt").write_text("b")
    with open_change(str(repo.path), commit) as change:
        assert [edit.path for edit in change.paths] == ["a.txt"]
