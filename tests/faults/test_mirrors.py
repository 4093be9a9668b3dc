"""Each kind of damage to the mirror of a git URL, and a remote that hangs. The worker is this process."""

import socket
from pathlib import Path

import pytest

from reviews.features.watches.polling import poll
from reviews.features.watches.service import add_watch
from reviews.models import Run
from reviews.repos import mirror
from reviews.repos.checkout import check_out
from tests.support.faults.damage import DAMAGE
from tests.support.github.world import RISKY, SHOP
from tests.support.web import work  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_next_push_is_reviewed_whole(repo, work, damage):  # noqa: F811
    repo.commit(SHOP)
    watch = add_watch(f"file://{repo.path}")
    watch.run_tests = False
    watch.save()
    work()
    folder = Path(mirror.mirror_path(watch.location))
    DAMAGE[damage](folder, "main:tests/test_cart.py")
    repo.commit({"README.md": "Moved on\n"})
    repo.branch("change")
    repo.commit(RISKY)
    repo.git("checkout", "-q", "main")
    poll(watch)
    work()

    run = Run.objects.get(head_ref="change")
    assert (run.state, run.verdict, run.watch.error) == ("done", "needs_testing", "")
    assert "tests/test_cart.py" in run.stored_review.document
    assert not [*folder.rglob("*.lock"), *folder.rglob("tmp_*")]


def test_the_command_line_says_that_its_copy_was_damaged_and_works_the_next_time(repo, localdost):
    repo.change(SHOP, RISKY)
    url = f"file://{repo.path}"
    review = ("review", "--repo", url, "--base", "main", "--head", "change")
    whole = localdost(*review)
    DAMAGE["a lost file"](Path(mirror.mirror_path(url)), "main:tests/test_cart.py")
    first, second = localdost(*review), localdost(*review)

    assert first.stdout == whole.stdout or (first.returncode, "was damaged" in first.stderr) == (2, True)
    assert (second.returncode, second.stdout) == (0, whole.stdout)


def test_damage_that_only_a_checkout_meets_is_found_too(repo, tmp_path):
    commit = repo.commit(SHOP)
    git = mirror.update_mirror(str(repo.path))
    DAMAGE["a lost file"](Path(git.folder), "main:README.md")
    (folder := tmp_path / "checkout").mkdir()
    with pytest.raises(mirror.MirrorDamaged):
        check_out(git, commit, str(folder))
    assert check_out(mirror.update_mirror(str(repo.path)), commit, str(folder)) == []


def test_a_remote_that_says_nothing_is_given_up_and_no_git_stays_connected(monkeypatch):
    monkeypatch.setattr(mirror, "GIT_SILENCE_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with pytest.raises(mirror.NotFetched, match=r"no answer within 2 seconds|too slow"):
            mirror.update_mirror(f"http://127.0.0.1:{silent.getsockname()[1]}/shop.git")
        silent.settimeout(60)
        with silent.accept()[0] as call:
            call.settimeout(60)
            while call.recv(4096):
                pass


def test_a_remote_that_is_down_leaves_the_mirror_alone(repo):
    repo.commit(SHOP)
    git = mirror.update_mirror(str(repo.path))
    repo.path.rename(repo.path.with_name("moved"))
    with pytest.raises(mirror.NotFetched), mirror.verify_mirror_on_error(str(repo.path)):
        mirror.update_mirror(str(repo.path))
    assert git.ask("cat-file", "-e", "main:README.md") is not None
