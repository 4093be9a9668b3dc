from tests.support.browser import serve  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.web import owner, queued, run, tester, watch, work  # noqa: F401
