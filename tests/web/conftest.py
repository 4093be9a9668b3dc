import pytest

from reviews.features.watches.service import review_branch
from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.git_server import git_server  # noqa: F401
from tests.support.web import CART_WITHOUT_GUARD, owner, tester, watch, work  # noqa: F401


@pytest.fixture
def queued(watch, repo):  # noqa: F811
    """A waiting run of the branch `change`, which removes a guard."""
    repo.branch("change")
    repo.commit({"cart.py": CART_WITHOUT_GUARD}, "Sell without limit")
    return review_branch(watch, "change")


@pytest.fixture
def run(queued, work):  # noqa: F811
    work()
    queued.refresh_from_db()
    assert queued.state == "done", queued.error
    return queued
