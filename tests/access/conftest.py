from tests.support.api import admin, rates, run, sealed  # noqa: F401
from tests.support.web import owner, tester, watch, work  # noqa: F401
