import pytest

from localdost.doctor import machine, server
from reviews.features.operations.monitoring import record_heartbeat
from tests.isolation import nowhere
from watches.models import GitHubConnection


def found(topic):
    return {check.name: (check.state, check.detail) for check in topic.checks()}


@pytest.fixture
def programs(tmp_path, monkeypatch, program):
    """Leaves only the named programs on PATH."""

    def only(*names):
        for name in names:
            (tmp_path / name).symlink_to(program(name))
        monkeypatch.setenv("PATH", str(tmp_path))

    return only


def test_what_is_missing_comes_with_its_fix(programs, monkeypatch):
    programs()
    monkeypatch.setattr(machine, "MIN_FREE_BYTES", 2**70)
    checks = found(machine)
    assert checks["git"] == ("broken", "git was not found on PATH. Install git and try again.")
    assert (checks["sandbox"][0], checks["browser"][0]) == ("off", "off")
    assert "install" in checks["sandbox"][1]
    assert checks["data folder"][0] == "broken"


def test_git_and_the_sandbox_are_tried(programs):
    programs("git", "bwrap")
    checks = found(machine)
    assert checks["git"][1].startswith("git version ")
    assert checks["sandbox"] == ("ready", "bubblewrap")


def test_waiting_work_with_no_worker_is_broken(queued):
    assert found(server)["worker"][0] == "broken"
    record_heartbeat("chores")
    record_heartbeat("reviews")
    assert found(server)["worker"] == ("broken", "A queue has none. Start `localdost worker --queue tests`.")
    record_heartbeat("tests")
    assert found(server)["worker"][0] == "ready"


def test_the_artifact_store_is_tried(db, settings, tmp_path):
    assert found(server)["artifacts"][0] == "ready"
    (tmp_path / "file").touch()
    settings.LOCALDOST_ARTIFACTS = str(tmp_path / "file/store")
    assert found(server)["artifacts"][0] == "broken"


def test_a_redis_that_does_not_answer_is_named(localdost):
    done = localdost("doctor", "--format", "json", env={"REDIS_URL": nowhere.replace("http", "redis")})
    assert done.returncode == 1
    assert "Start it, or check REDIS_URL" in done.stdout


def test_each_stored_connection_is_asked(github, db):
    assert found(server)["GitHub"][0] == "off"
    github.add_repository("acme/shop", {"cart.py": ""})
    connection = GitHubConnection.objects.create(site=github.url, login="reviewer", token="revoked")
    assert found(server)["GitHub"][0] == "broken"
    connection.token = github.add_token("reviewer")
    connection.save()
    assert found(server)["GitHub"] == ("ready", f"{connection} reaches 1 repository.")
