"""`localdost serve` alone, on SQLite: a power cut, damaged files, services that hang, and a full disk."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from reviews.models import Run
from reviews.repos.mirror import mirror_path
from tests.support.faults.damage import DAMAGE
from tests.support.faults.installation import installed
from tests.support.faults.processes import children_named, family, is_alive, until
from tests.support.faults.team import Stall
from watches.models import GitHubLink, Watch

pytestmark = pytest.mark.slow

MODEL_SECONDS = 8  # far above what the stand-in needs, and short enough to wait for


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installation")
    with installed(folder, folder, LOCALDOST_MODEL_TIMEOUT=str(MODEL_SECONDS)) as running:
        yield running


def test_every_process_is_killed_at_once(installation, team):
    team.work_on_a_pull_request()
    stall = Stall()
    team.github.before_git = lambda port: stall.wait()
    team.push()
    team.until(stall.reached.is_set)
    installation.server.kill()
    stall.over.set()
    installation.outwait_job()
    installation.outwait_lease()
    installation.start()
    team.assert_recovery(claims=2)


def test_orderly_stops_use_up_no_attempt(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer") as caller:
        team.push()
        for _ in range(Run.MAX_CLAIMS):
            caller()
            team.until(lambda: team.shop.checks_on(team.pull.head) and team.is_quiet())
            installation.server.process.terminate()
            until(lambda: not children_named(installation.server.process, "web server"))
            installation.server.process.terminate()  # the second waits for nothing
            assert installation.server.process.wait() == 0
            assert (team.run.state, team.run.claims) == ("queued", 0)
            installation.outwait_lease()
            installation.start()
    team.assert_recovery(claims=1)


def test_an_orderly_stop_in_a_review(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer") as caller:
        team.push()
        caller()
        team.until(lambda: team.shop.checks_on(team.pull.head) and team.is_quiet())
        processes = family(installation.server.process)
        installation.server.process.terminate()
    assert installation.server.process.wait() == 0
    until(lambda: not any(map(is_alive, processes)))
    installation.outwait_job()  # on a slow machine, it may have been cut short
    installation.outwait_lease()
    installation.start()
    team.assert_recovery()


@pytest.mark.parametrize("damage", ["garbled objects", "a lost file", "an empty HEAD"])
def test_a_damaged_mirror_is_fetched_anew(team, damage):
    team.work_on_a_pull_request()
    DAMAGE[damage](Path(mirror_path(team.watch.location)), f"{team.pull.head}:tests/test_cart.py")
    team.push()
    team.assert_recovery()


@pytest.mark.parametrize("kept", [0, 16384], ids=["from its start", "after its first page"])
def test_a_garbled_facts_cache_changes_no_review(installation, team, kept):
    team.work_on_a_pull_request()
    [cache] = (installation.home / "facts").glob("*.sqlite3")
    content = cache.read_bytes()
    cache.write_bytes(content[:kept] + content[kept:][::-1])
    team.push()
    team.assert_recovery(claims=1)

    before, after = (run.stored_review.review.impact_areas for run in (team.first_run, team.run))
    assert before == after
    assert "tests/test_cart.py" in str(after)


def test_a_model_that_hangs_leaves_the_review_incomplete_and_says_so(team):
    team.work_on_a_pull_request()
    with team.stalled_model("reviewer"):
        team.push()
        run = team.settled_run()

    assert (run.state, run.verdict) == ("done", "incomplete")
    assert f"no answer within {MODEL_SECONDS} seconds" in team.comment.body
    team.assert_nothing_lost_doubled_or_left()


def test_a_write_that_github_hangs_on_and_makes_late_is_not_made_twice(installation, team):
    team.work_on_a_pull_request()
    stall = Stall()
    team.github.intercept("POST", "/check-runs", stall.wait)
    team.push()
    try:
        team.until(lambda: team.run and team.run.state == "done")
        team.until(lambda: team.run.outbox.filter(error__contains="gave no answer within").exists())
        assert GitHubLink.objects.get().resting_until > team.run.created_at
    finally:
        stall.over.set()
    team.until(lambda: team.shop.checks_on(team.pull.head))
    installation.outwait_retries()
    team.assert_recovery(claims=1)


def test_a_git_remote_that_hangs_holds_up_no_other_watch(team):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/shop.git"
        stuck = Watch.objects.create(name="stuck", source="git", location=url)
        for _ in range(5):  # more polls than there are workers for them
            team.api("POST", f"watches/{stuck.pk}/check/")
        team.work_on_a_pull_request()
        assert not Watch.objects.get(pk=stuck.pk).error
    team.until(lambda: "Could not fetch" in Watch.objects.get(pk=stuck.pk).error)
    team.assert_nothing_lost_doubled_or_left()


def test_more_hanging_remotes_than_workers_hold_up_no_comment_or_notification(team):
    team.work_on_a_pull_request()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for number in range(4):
            url = f"http://127.0.0.1:{silent.getsockname()[1]}/{number}.git"
            stuck = Watch.objects.create(name=f"stuck {number}", source="git", location=url)
            team.api("POST", f"watches/{stuck.pk}/check/")
        team.push()
        assert team.notifications(team.settled_run())
        assert not Watch.objects.exclude(error="")
    team.until(lambda: Watch.objects.exclude(error="").count() == 4)


@pytest.mark.parametrize("test", ["test_with_the_database_on_it", "test_with_the_database_elsewhere"])
def test_a_full_disk(program, tmp_path, test):
    """Only a process in a mount namespace of its own can mount a small disk, or see it."""
    namespace = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "true"]).returncode:
        pytest.skip("this system allows no user namespace")
    inner = f"{Path(__file__).with_name('on_a_small_disk.py')}::{test}"
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner"]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run([*namespace, sys.executable, "-m", "pytest", inner, *options], env=variables)
    assert done.returncode == 0
