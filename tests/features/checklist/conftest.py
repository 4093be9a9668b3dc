from tests.support.browser import browser, phone_of  # noqa: F401
from tests.support.changes import folder, hosted, site  # noqa: F401
from tests.support.containers import no_container_engine  # noqa: F401
from tests.support.drafts import backend  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.github.openapi import description, octokit  # noqa: F401
from tests.support.github.world import shop, world  # noqa: F401
from tests.support.web import owner, queued, run, tester, watch, work  # noqa: F401
