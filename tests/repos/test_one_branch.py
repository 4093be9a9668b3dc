"""A checkout that lacks its base is never compared with itself."""

import re
import shlex

import pytest

from reviews.engine.errors import InputError
from reviews.repos.branches import list_branches
from reviews.repos.git import Git
from reviews.repos.ranges import open_change
from tests.support.repos import Repo


def changed(repo, **ends):
    with open_change(str(repo.path), **ends) as change:
        return [path.path for path in change.paths]


@pytest.fixture
def clone(repo, tmp_path):
    """Of a repository that has `change` checked out, one commit ahead of main."""
    repo.change({"cart.py": "a\n"}, {"cart.py": "b\n"})

    def make(*options):
        copy = Repo.__new__(Repo)
        copy.path = tmp_path / "clone"
        repo.git("clone", "-q", *options, repo.path.as_uri(), copy.path)
        return copy

    return make


@pytest.mark.parametrize("option", ["--single-branch", "--depth=1"])
@pytest.mark.parametrize(
    "steps",
    [
        [],
        ["remote set-head origin -d"],
        ["checkout -q --detach"],
        ["checkout -q --detach", "remote set-head origin -d", "branch -D change"],
        ["checkout -q --detach", "remote set-head origin -d", "branch -D change", "branch -rD origin/change"],
        ["remote set-head origin -d", "branch -rD origin/change", "remote set-branches origin *"],
    ],
)
def test_one_fetched_branch_is_refused_and_the_advice_works(clone, option, steps):
    checkout = clone(option)
    for step in steps:
        checkout.git(*step.split())
    checkout.write({"build.log": "left by an earlier step\n"})

    with pytest.raises(InputError, match="--base origin/main") as refusal:
        changed(checkout)
    checkout.git(*shlex.split(re.search("`git (.*)`", str(refusal.value))[1]))
    assert changed(checkout, base="origin/main") == ["build.log", "cart.py"]


@pytest.mark.parametrize("command", ["review", "affected"])
def test_both_commands_end_with_status_2(clone, localdost, command):
    checkout = clone("--depth=1")
    done = localdost(command, cwd=checkout.path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "change would be compared with itself" in done.stderr
    assert "git fetch --unshallow" in done.stderr
    assert localdost(command, "--base", "HEAD", cwd=checkout.path).returncode == 0


@pytest.mark.parametrize("options", [["--bare", "--single-branch"], ["--depth=1", "-b", "main"], []])
def test_other_clones_with_nothing_to_compare_are_refused(clone, options):
    with pytest.raises(InputError, match="compared with itself"):
        changed(clone(*options))


@pytest.mark.parametrize("name", ["main", "live"])
def test_the_only_branch_is_reviewed_once_it_has_uncommitted_work(repo, name):
    repo.branch(name)
    repo.commit({"cart.py": "a\n"})
    with pytest.raises(InputError, match=f"The only branch here, {name}, .* --base HEAD~1"):
        changed(repo)
    repo.write({"cart.py": "b\n"})
    assert changed(repo) == ["cart.py"]


@pytest.mark.parametrize("options", [["--depth=1", "-b", "main"], []])
def test_work_on_a_clone_s_default_branch_is_reviewed(clone, options):
    checkout = clone(*options)
    checkout.write({"uncommitted.py": ""})
    assert changed(checkout) == ["uncommitted.py"]


def test_a_branch_off_the_one_that_was_cloned_is_compared_with_it(clone):
    checkout = clone("--single-branch")
    checkout.branch("mine")
    checkout.commit({"mine.py": ""})
    assert changed(checkout) == ["mine.py"]


def test_a_watch_still_takes_the_only_branch_for_the_default(clone):
    default, others = list_branches(Git(str(clone("--single-branch").path)))
    assert (default.name, others) == ("change", [])
