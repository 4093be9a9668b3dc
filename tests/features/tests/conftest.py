import pytest

from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.containers import no_container_engine  # noqa: F401
from tests.support.model_servers import ModelServer
from tests.support.testruns import push, shop  # noqa: F401
from tests.support.web import owner, tester, work  # noqa: F401


@pytest.fixture
def model(shop, monkeypatch):  # noqa: F811
    """The shop's model: a loopback server that the real client talks to."""
    with ModelServer() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        monkeypatch.setenv("LOCALDOST_MODEL_PRICE", "1/1")
        shop.backend, shop.model, shop.verify_model = "ollama", "reader", "checker"
        shop.save()
        yield server
