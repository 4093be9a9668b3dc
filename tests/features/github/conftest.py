from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.github.openapi import description, octokit  # noqa: F401
from tests.support.github.world import shop, world  # noqa: F401
from tests.support.push import push_service  # noqa: F401
from tests.support.web import owner, tester, work  # noqa: F401
