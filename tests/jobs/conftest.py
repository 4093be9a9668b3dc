from tests.support.jobs import half_way, listen  # noqa: F401
from tests.support.web import owner, queued, run, tester, watch, work  # noqa: F401
