"""FastAPI applications and their routers."""

from collections.abc import Iterator
from functools import partial
from operator import add

from reviews.engine.languages.python.routes.decorators import Vocabulary, read_decorated
from reviews.engine.languages.routing.mounting import Dialect, Routers
from reviews.engine.languages.routing.project import Project
from reviews.engine.languages.routing.route import Route

WORDS = Vocabulary(
    routers="FastAPI|Router",
    decorators=("api_route", "websocket"),
    adders={"add_api_route": 1},
    mounters={"include_router": 0, "mount": 1},
    prefix="prefix",
    name="name",
    named_routers=False,
)


def find(project: Project) -> Iterator[Route]:
    dialect = Dialect("fastapi", partial(read_decorated, WORDS), add, filled_by_importers=True)
    return Routers(project, dialect, project.users_of("fastapi")).routes()
