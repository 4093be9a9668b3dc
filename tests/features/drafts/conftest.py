import pytest

from reviews.features.watches.service import add_watch, review_branch
from tests.support.api import admin, rates  # noqa: F401
from tests.support.browser import browser, page, phone_of, serve  # noqa: F401
from tests.support.drafts import NO_GUARD, SHOP, backend, borrow_environment  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.github.openapi import description, octokit  # noqa: F401
from tests.support.github.world import world  # noqa: F401
from tests.support.web import owner, tester, work  # noqa: F401


@pytest.fixture
def shop(github):  # noqa: F811
    return github.add_repository("acme/shop", SHOP)


@pytest.fixture
def run(transactional_db, repo, work):  # noqa: F811
    """The rules' review of a local branch that removes the guard. Its drafts may run, with no sandbox."""
    repo.commit(SHOP, "Open the shop")
    watch = add_watch(borrow_environment(repo))
    repo.branch("change")
    repo.commit(NO_GUARD, "Sell without limit")
    watch.backend, watch.run_tests = "rules", False
    watch.save()
    queued = review_branch(watch, "change")
    work()
    watch.backend, watch.run_tests, watch.trusted = "", True, True
    watch.save()
    queued.refresh_from_db()
    return queued
