import subprocess

import pytest

from reviews.repos import checkout
from reviews.repos.git import Git
from reviews.repos.merging import Conflict, as_merged
from reviews.repos.ranges import open_change
from tests.support.repos import Repo


@pytest.fixture
def check_out(tmp_path):
    def into_a_folder(source, commit):
        (folder := tmp_path / "checkout").mkdir()
        assert checkout.check_out(Git(str(source)), commit, str(folder)) == []
        return lambda *words: (
            subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True).stdout
        )

    return into_a_folder


def test_the_checkout_knows_its_commit_and_nothing_else_of_the_repository(repo, check_out, tmp_path):
    repo.git("remote", "add", "origin", "https://user:made-up-word@git.example/shop")
    repo.commit({"old.env": "made-up-word"})
    repo.git("tag", "-am", "First", "v1")
    commit = repo.commit({"old.env": None, "a.txt": "a"})
    repo.branch("private")
    repo.commit({"b.txt": "made-up-word"})
    repo.git("tag", "v2")
    git = check_out(repo.path, commit)

    assert (git("describe", "--dirty"), git("show", "HEAD:a.txt")) == (f"v1-1-g{commit[:7]}\n", "a")
    assert git("for-each-ref", "--format=%(refname)") == "refs/tags/v1\n"
    files = [path.read_bytes() for path in (tmp_path / "checkout/.git").rglob("*") if path.is_file()]
    assert not any(b"made-up-word" in data or bytes(repo.path) in data for data in files)
    assert "b.txt" not in git("log", "--all", "--stat")


@pytest.mark.parametrize("is_shallow", [False, True])
def test_history_that_is_cut_short_still_reads(repo, check_out, monkeypatch, tmp_path, is_shallow):
    commit = [repo.commit({"a.txt": str(number)}) for number in range(4)][-1]
    repo.git("clone", "-q", "--depth=2", f"file://{repo.path}", tmp_path / "clone")
    monkeypatch.setattr(checkout, "MAX_CHECKOUT_COMMITS", 9 if is_shallow else 2)
    assert (
        check_out(tmp_path / "clone" if is_shallow else repo.path, commit)("rev-list", "--count", "HEAD")
        == "2\n"
    )


def test_uncommitted_work_is_merged_across_a_rename_and_the_repository_is_left_alone(repo):
    lines = [f"line {number}\n" for number in range(20)]
    repo.commit({"a.txt": "".join(lines), "idle.txt": "idle"})
    repo.git("branch", "work")
    tip = repo.commit({"a.txt": None, "b.txt": "".join(["top\n", *lines])})
    repo.git("checkout", "-q", "work")
    repo.write({"a.txt": "".join([*lines, "end\n"])})
    objects = repo.git("count-objects")

    with open_change(str(repo.path), "main") as change, as_merged(change) as merged:
        assert (merged.base.commit, [*merged.head.files]) == (tip, ["b.txt", "idle.txt"])
        assert merged.head.text("b.txt") == "".join(["top\n", *lines, "end\n"])
    assert repo.git("count-objects") == objects


def test_a_merge_driver_that_the_change_names_does_not_run(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.git("config", "merge.own.driver", f"touch {tmp_path}/ran")
    repo.change({".gitattributes": "* merge=own", "a.txt": "a"}, {"a.txt": "b"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.txt": "c"})

    with pytest.raises(Conflict) as conflict, as_merged(repo.between("main", "change")):
        pass
    assert (conflict.value.paths, (tmp_path / "ran").exists()) == (["a.txt"], False)
