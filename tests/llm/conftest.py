import pytest

from reviews.llm import failures
from tests.support.model_servers import ModelServer

BEFORE = """
    def newest(entries):
        ordered = sorted(entries)
        return ordered
"""
VIEW = """
    from feed import newest


    def page(entries):
        return ", ".join(newest(entries))
"""
TEST = """
    from feed import newest


    def test_orders_entries():
        assert newest([]) == []
"""


@pytest.fixture
def feed(repo):
    """Makes a change whose fault is on feed.py line 3, with any further files."""

    def change(before=(), after=(), **text):
        base = {"feed.py": BEFORE, "view.py": VIEW, "tests/test_feed.py": TEST, **dict(before)}
        head = {"feed.py": BEFORE.replace("return ordered", "return ordered[:-1]"), **dict(after)}
        return repo.change(base, head, **text)

    return change


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(failures, "RETRY_PAUSES", (0, 0))
    with ModelServer() as running:
        yield running
