"""The addresses to visit for the routes that a change reaches."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import quote

from reviews.engine.analysis import Analysis
from reviews.engine.config.app import App
from reviews.engine.impact.routes.match import (
    LOCALE_PARAMETER,
    OPTIONAL_GROUP,
    PARAMETER_SPELLINGS,
    RouteTable,
)

MAX_PAGES = 30
SIGNS_OUT = re.compile(r"(?:log|sign)[-_]?(?:out|off)\b", re.I)
PARAMETER_NAME = re.compile(r"<(?:\w+:)?(\w+)>|^[\[{:*.]+(\w+)")


class Destination(NamedTuple):
    address: str
    cause: str = ""  # the changed file that leads to it
    obstacle: str = ""  # why it is not visited
    is_removed: bool = False  # the head has no route for it


def destinations(analysis: Analysis, app: App) -> list[Destination]:
    """Those nearest to a changed file come first."""
    table = RouteTable(analysis.impact.routes)
    samples = {page: table.visited(page) for page in app.pages}
    served = {route.path for route in table.routes}
    found: dict[str, Destination] = {}
    for route, via in sorted(analysis.impact.affected.routes, key=lambda reached: len(reached.via)):
        if route.method not in ("", "GET"):
            continue
        own = [page for page, routes in samples.items() if route in routes]
        address, unknown = fill_in(route.path, app.params)
        obstacle = f"It needs a sample value for `{unknown}`, under `params`." if unknown and not own else ""
        for page in own or [address]:
            found.setdefault(page, Destination(page, via[0], obstacle, route.path not in served))
    # What the routes do not explain may be reached by anything.
    unexplained = [page for page, routes in samples.items() if not routes or not found]
    for page in unexplained or ([] if found else ["/"]):
        found.setdefault(page, Destination(page))

    chosen, room = [], MAX_PAGES
    for page in found.values():
        if any(fnmatchcase(page.address, pattern) for pattern in app.skip):
            page = page._replace(obstacle="review.yml lists it under `skip`.")
        elif SIGNS_OUT.search(page.address):
            page = page._replace(obstacle="A visit could sign the browser out.")
        elif not page.obstacle and (room := room - 1) < 0:
            page = page._replace(obstacle=f"Only the {MAX_PAGES} pages nearest to the change are visited.")
        chosen.append(page)
    return chosen


def fill_in(path: str, params: Mapping[str, str]) -> tuple[str, str]:
    """The route's address; or else the route as it is, and the parameter that has no value."""
    unknown = []

    def value(parameter: re.Match[str]) -> str:
        spelling = parameter[0]
        named = PARAMETER_NAME.search(spelling)
        name = named[1] or named[2] if named else spelling
        if name in params:
            return quote(params[name])
        is_optional = spelling.startswith("[[") or spelling.endswith(("?", "*"))
        if not (is_optional or re.fullmatch(LOCALE_PARAMETER, spelling)):
            unknown.append(name)
        return ""

    address = re.sub(PARAMETER_SPELLINGS, value, re.sub(OPTIONAL_GROUP, "", path))
    if unknown:
        return path, unknown[0]
    address = re.sub("/+", "/", address.removesuffix("?"))
    return address if path.endswith(("/", "/?")) else address.rstrip("/") or "/", ""
