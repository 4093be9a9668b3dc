from tests.support.drafts import backend  # noqa: F401
from tests.support.github import github  # noqa: F401
from tests.support.github.world import shop, world  # noqa: F401
from tests.support.push import push_service  # noqa: F401
from tests.support.web import work  # noqa: F401
