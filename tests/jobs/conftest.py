from tests.support.jobs import half_way, listen  # noqa: F401
from tests.support.web import owner, watch, work  # noqa: F401
from tests.web.conftest import queued, run  # noqa: F401
