import pytest

from tests.support.faults.installation import installed
from tests.support.faults.services import postgres_server, redis_server
from tests.support.faults.team import Team
from tests.support.github import github  # noqa: F401


@pytest.fixture(scope="module")
def installation(tmp_path_factory, program):
    """A module's tests share it, so each also shows that the one before left it fit for work."""
    logs = tmp_path_factory.mktemp("installation")
    with (
        postgres_server(logs) as postgres,
        redis_server(program("redis-server"), logs) as broker,
        installed(logs, logs, postgres=postgres, broker=broker) as running,
    ):
        yield running


@pytest.fixture
def team(installation, github, home, monkeypatch, django_db_blocker):  # noqa: F811
    monkeypatch.setenv("LOCALDOST_HOME", str(installation.home))  # for its keys
    installation.start()
    with django_db_blocker.unblock(), installation.as_our_database():
        people = Team(installation, github)
        yield people
        for program in {installation.server, installation.worker}:
            print(program.output[-4000:])  # shown if the test failed
            program.forget_output()
        installation.start()
        people.leave()
