import pytest

from reviews.features.watches.service import review_branch
from reviews.llm import failures
from reviews.models import Walkthrough
from tests.support.browser import browser, phone_of, serve  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.github.openapi import description, octokit  # noqa: F401
from tests.support.github.world import shop, world  # noqa: F401
from tests.support.model_servers import ModelServer
from tests.support.walkthroughs import AFTER, BEFORE
from tests.support.web import owner, tester, watch, work  # noqa: F401


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch, program, request):
    """A folder that is all of PATH. No backend is set up until a test does it."""
    monkeypatch.delenv("OPENAI_BASE_URL")
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(program("git"))
    if not request.node.get_closest_marker("optin"):
        if "phone_of" in request.fixturenames:
            request.getfixturevalue("phone_of")
        if {"browser", "phone_of"} & set(request.fixturenames):
            request.getfixturevalue("browser")
        monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def change(repo):
    return repo.change(BEFORE, AFTER)


@pytest.fixture
def push(watch, repo, work):  # noqa: F811
    """Commits to the branch `change`, and returns its finished run."""
    watch.run_tests = False
    watch.save()
    repo.commit(BEFORE)
    repo.branch("change")

    def reviewed(files):
        repo.commit(files, "Sell without limit")
        run = review_branch(watch, "change")
        work()
        run.refresh_from_db()
        assert run.state == "done", run.error
        return run

    return reviewed


@pytest.fixture
def run(push, client, owner):  # noqa: F811
    client.force_login(owner)
    return push(AFTER)


@pytest.fixture
def launch(client, work):  # noqa: F811
    def finished(run, kind="guide", **fields):
        response = client.post(f"/runs/{run.pk}/{kind}/", fields)
        assert response.status_code == 302, response.context["error"]
        work()
        return Walkthrough.objects.latest("id")

    return finished


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(failures, "RETRY_PAUSES", (0, 0))
    with ModelServer() as running:
        yield running


@pytest.fixture
def ollama(server, monkeypatch):
    for name, value in server.variables("ollama").items():
        monkeypatch.setenv(name, value)
    return server
