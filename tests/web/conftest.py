from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.git_server import git_server  # noqa: F401
from tests.support.web import owner, queued, run, tester, watch, work  # noqa: F401
