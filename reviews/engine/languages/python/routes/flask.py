"""Flask applications and their blueprints."""

from collections.abc import Iterator
from functools import partial

from reviews.engine.languages.python.routes.decorators import Vocabulary, read_decorated
from reviews.engine.languages.routing.mounting import Dialect, Routers
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route

WORDS = Vocabulary(
    routers="Flask|Quart|Blueprint",
    decorators=("route",),
    adders={"add_url_rule": 2},
    mounters={"register_blueprint": 0},
    prefix="url_prefix",
    name="endpoint",
    named_routers=True,
)


def find(project: Project) -> Iterator[Route]:
    read = partial(read_decorated, WORDS)
    dialect = Dialect("flask", read, mount_replaces_prefix=True, filled_by_importers=True)
    return Routers(project, dialect, project.users_of("flask", "quart")).routes()
