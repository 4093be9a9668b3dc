from tests.support.browser import serve  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.web import owner, tester, watch, work  # noqa: F401
from tests.web.conftest import queued, run  # noqa: F401
