from typing import NamedTuple

from reviews.engine.limits import MAX_ROUTES

TOO_MANY = f"Reading routes stopped at {MAX_ROUTES:,}."


def not_all_read(file: str, cause: str) -> str:
    return f"Routes were not all read from {file}: {cause}."


class Route(NamedTuple):
    path: str  # starts with "/", in the framework's own parameter spelling
    method: str  # upper case; empty when the route takes any
    file: str  # where it is declared
    line: int
    handlers: tuple[str, ...]  # the files that serve it: page, layouts, view or controller
    name: str = ""  # for reverse() and url_for(), with its namespaces
    symbol: str = ""  # the view function or class, in the first handler
    mounts: tuple[str, ...] = ()  # the files whose include(), mount or nesting gives it its prefix

    @property
    def label(self) -> str:
        return f"{self.method} {self.path}".lstrip()
