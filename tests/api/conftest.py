import pytest

from tests.support.api import admin, api_as, rates, run, sealed  # noqa: F401
from tests.support.github import github, pull_reviews  # noqa: F401
from tests.support.github.world import shop, world  # noqa: F401
from tests.support.push import push_service  # noqa: F401
from tests.support.web import owner, tester, watch, work  # noqa: F401


@pytest.fixture
def api(admin):  # noqa: F811
    return api_as(admin)
