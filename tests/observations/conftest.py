import pytest

from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.testruns import push, shop  # noqa: F401
from tests.support.web import owner, tester, work  # noqa: F401


@pytest.fixture(autouse=True)
def _no_container_engine(monkeypatch, tmp_path):
    for name in ("DOCKER_HOST", "CONTAINER_HOST"):
        monkeypatch.setenv(name, f"unix://{tmp_path}/absent.sock")
