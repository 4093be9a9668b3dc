"""The addresses to visit for the routes that a change reaches."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from reviews.engine.analysis import Analysis
from reviews.engine.config.app import App
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.routes.match import (
    LOCALE_PARAMETER,
    OPTIONAL_GROUP,
    PARAMETER_SPELLINGS,
    RouteTable,
)
from reviews.engine.limits import MAX_PAGES

SIGNS_OUT = re.compile(r"(?:log|sign)[-_]?(?:out|off)\b", re.I)
WORD = re.compile(r"[A-Za-z]{3,}")
PARAMETER_NAME = re.compile(r"<(?:\w+:)?(\w+)>|^[\[{:*.]+(\w+)")


class Destination(NamedTuple):
    address: str
    cause: str = ""  # the changed file that leads to it
    obstacle: str = ""  # why it is not visited
    is_removed: bool = False  # the head has no route for it


def destinations(analysis: Analysis, app: App) -> list[Destination]:
    table = RouteTable(analysis.impact.routes)
    samples = {page: table.visited(page) for page in app.pages}
    served = {route.path for route in table.routes}
    found: dict[str, Destination] = {}
    reached = analysis.impact.affected.routes
    for route, via in _nearest_first(each for each in reached if each.route.method in ("", "GET")):
        own = [page for page, routes in samples.items() if route in routes]
        filled, unknown = fill_in(route.path, app.params)
        obstacle = f"It needs a sample value for `{unknown}`, under `params`." if unknown and not own else ""
        for address in own or [filled]:
            found.setdefault(address, Destination(address, via[0], obstacle, route.path not in served))
    # What the routes do not explain may be reached by anything.
    unexplained = [page for page, routes in samples.items() if not routes or not found]
    for address in unexplained or ([] if found else ["/"]):
        found.setdefault(address, Destination(address))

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


def _nearest_first(routes: Iterable[ReachedRoute]) -> list[ReachedRoute]:
    """Changed files take turns, so that one which reaches every page does not crowd the others out."""

    def distance(reached: ReachedRoute) -> tuple[bool, int]:
        name = set(WORD.findall(PurePosixPath(reached.via[0]).stem))
        return name.isdisjoint(WORD.findall(f"{reached.route.path} {reached.route.symbol}")), len(reached.via)

    turns: dict[str, Iterator[int]] = defaultdict(count)
    return sorted(sorted(routes, key=distance), key=lambda reached: next(turns[reached.via[0]]))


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
