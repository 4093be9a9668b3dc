import subprocess

import pytest

from reviews.engine.errors import InputError
from reviews.repos.ranges import open_change


def changed(*args):
    with open_change(*map(str, args)) as change:
        return {path.path: path.status for path in change.paths}


def contents(folder):
    # Not timestamps: git renews that of an object which it finds already stored.
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def diverged(repo):
    repo.commit({"cart.py": "a\n", "billing.py": "b\n"})
    repo.branch("feature")
    repo.commit({"cart.py": "A\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"billing.py": "B\n"})
    return repo


def test_the_range_starts_at_the_merge_base(diverged):
    assert changed(diverged.path, "main", "feature") == {"cart.py": "modified"}


def test_settings_come_from_the_tip_of_the_base(diverged):
    with open_change(str(diverged.path), "main", "feature") as change:
        assert (change.base.text("billing.py"), change.base_tip.text("billing.py")) == ("b\n", "B\n")


def test_a_shallow_clone_without_a_merge_base_names_the_fix(diverged, tmp_path):
    clone = tmp_path / "shallow"
    subprocess.run(["git", "clone", "-q", "--depth=1", "--no-single-branch", diverged.path.as_uri(), clone])

    with pytest.raises(InputError, match="git fetch --unshallow"):
        changed(clone, "main", "feature")


def test_the_working_tree_counts_whole_and_the_repository_is_untouched(diverged):
    diverged.git("checkout", "-q", "feature")
    diverged.write({"staged.py": "s\n", ".gitignore": "*.log\n", "debug.log": "x\n", "billing.py": None})
    diverged.git("add", "staged.py")
    diverged.write({"deep/untracked.py": "u\n"})
    before = contents(diverged.path)

    assert changed(diverged.path / "deep") == {
        ".gitignore": "added",
        "billing.py": "removed",
        "cart.py": "modified",
        "deep/untracked.py": "added",
        "staged.py": "added",
    }
    assert contents(diverged.path) == before


def test_bare_repositories_and_urls_are_read(diverged, tmp_path):
    subprocess.run(["git", "clone", "-q", "--bare", diverged.path, tmp_path / "bare.git"])

    for location in (tmp_path / "bare.git", diverged.path.as_uri()):
        with open_change(str(location), head="feature") as change:
            assert [path.path for path in change.paths] == ["cart.py"]


def test_a_hooks_variables_do_not_redirect_git(diverged, monkeypatch):
    monkeypatch.setenv("GIT_DIR", "/nowhere")

    assert changed(diverged.path, "main", "feature") == {"cart.py": "modified"}


@pytest.mark.parametrize("revision", ["mian", "--output=x", "main..feature", "^main", "main:cart.py"])
def test_a_bad_revision_is_named(diverged, revision):
    with pytest.raises(InputError, match="is not a branch, tag or commit"):
        changed(diverged.path, revision, "feature")


@pytest.mark.parametrize("location", ["--upload-pack=touch x", "ext::sh -c true", "no/such/folder"])
def test_a_location_never_becomes_an_option_or_a_command(location):
    with pytest.raises(InputError, match="There is no folder"):
        changed(location)


def test_a_merge_under_way_does_not_pass_the_other_sides_work_off_as_the_change(repo):
    repo.commit({"a.py": "a = 1\n"})
    repo.branch("work")
    repo.commit({"mine.py": "b = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"theirs.py": "c = 1\n"})
    repo.git("checkout", "-q", "work")
    repo.git("merge", "--no-commit", "main")

    with open_change(str(repo.path)) as change:
        assert [path.path for path in change.paths] == ["mine.py"]
