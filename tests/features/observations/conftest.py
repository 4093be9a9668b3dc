from tests.support.browser import browser, page, serve  # noqa: F401
from tests.support.changes import folder  # noqa: F401
from tests.support.containers import no_container_engine  # noqa: F401
from tests.support.testruns import push, shop  # noqa: F401
from tests.support.web import owner, tester, work  # noqa: F401
