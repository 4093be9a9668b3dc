"""Run by test_one_machine.py, in a mount namespace that ends with this process."""

import errno
import subprocess
from contextlib import contextmanager

import pytest

from reviews.models import Run
from tests.support.faults.installation import installed


@pytest.fixture
def installation(request, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "small", disk], check=True)
    apart = (
        {"DATABASE_URL": f"sqlite:///{tmp_path}/apart.sqlite3"} if "elsewhere" in request.node.name else {}
    )
    with installed(disk, tmp_path, **apart) as running:
        yield running


@contextmanager
def full(installation):
    filler = installation.home.parent / "filler"
    with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
        filler.write_bytes(bytes(40 * 2**20))
    try:
        yield
    finally:
        filler.unlink()


def test_with_the_database_on_it(installation, team):
    team.work_on_a_pull_request()
    with team.stalled_model("verifier") as caller:
        team.push()
        caller()
        team.until(lambda: team.shop.checks_on(team.pull.head) and team.is_quiet())
        with full(installation):
            # SQLite goes on in the room that its log has already, and then refuses.
            notes, kept = f"runs/{team.first_run.pk}/notes/", []
            for number in range(400):
                text = f"Note {number}. " + "Long. " * 300
                if not (answer := team.ask("POST", notes, path="shop/cart.py", line=2, text=text)).ok:
                    break
                kept.append(text.strip())
            assert (answer.status_code, "disk is full" in answer.text) == (503, True)
            assert team.ask("GET", f"runs/{team.first_run.pk}/review/").ok
            team.release_model("verifier")
            team.until(lambda: "was cut short: The database failed" in installation.worker.output)

    assert [note.text for note in team.first_run.subject.notes.order_by("pk")][1:] == kept
    installation.age(Run.running().filter(claims=1), "heartbeat_at")
    installation.outwait_retries()
    team.assert_recovery()


def test_with_the_database_elsewhere(installation, team):
    team.work_on_a_pull_request()
    with full(installation):
        team.push()
        failed = team.settled_run()
        assert (failed.state, failed.verdict) == (Run.State.FAILED, "incomplete")
        assert "disk is full" in failed.error
        assert "could not review" in team.comment.body
        team.assert_nothing_lost_doubled_or_left()

    team.api("POST", f"runs/{failed.pk}/rerun/")
    team.assert_recovery(claims=1)
