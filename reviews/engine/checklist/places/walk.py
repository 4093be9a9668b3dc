"""From a line, up through its users, to the routes at which it runs. The likeliest way is tried first."""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from reviews.engine.checklist.places.callers import Callers
from reviews.engine.checklist.places.procedures import CALLED
from reviews.engine.checklist.places.source import IMPORT, Source, Spot
from reviews.engine.checklist.places.starts import script_targets
from reviews.engine.checklist.places.topic import Topic
from reviews.engine.checklist.places.users import Users
from reviews.engine.checklist.places.views import Served, Views
from reviews.engine.languages.routing.route import Route

MAX_STEPS = 70  # of one walk
MAX_ALL_STEPS = 2_500  # of one review
MANY_PAGES = 10  # code that more pages show gets one of them
FAINT = 0.05  # a way that is this much weaker than the best one found is not followed
ONWARD, BEHIND_A_PAGE = 0.92, 0.3
PUBLIC_API = r"/v\d+(?:-\w+)?/"
ON_EVERY_REQUEST = (
    r"(?:^|/)(?:middlewares?|context_processors)\.py$|^(?:apps/[^/]+/)?(?:src/)?(?:middleware|proxy)\.[jt]s$"
)


class Reached(NamedTuple):
    route: Route
    method: str  # empty for a page
    strength: float  # from 0 to 1: how much the line is this route's own
    trail: tuple[Spot, ...]  # from the line to the route


class Walk:
    def __init__(self, source: Source, views: Views, callers: Callers, topic: Topic) -> None:
        self._source, self._views, self._callers, self._topic = source, views, callers, topic
        self._users = Users(source)
        self._steps_left = MAX_ALL_STEPS
        self._found: dict[Spot, list[Reached]] = {}

    def from_(self, start: Spot) -> list[Reached]:
        if start not in self._found:
            found: dict[tuple[Route, str], Reached] = {}
            for reached in self._walk(start):
                found.setdefault(reached[:2], reached)
            self._found[start] = self._thinned(list(found.values()))
        return self._found[start]

    def _walk(self, start: Spot) -> Iterator[Reached]:
        order = count()
        pending: list[tuple[float, int, tuple[Spot, ...]]] = [(-1.0, 0, (start,))]
        seen: set[object] = set()
        best = 0.0  # of the pages so far
        while pending and len(seen) < MAX_STEPS and self._steps_left > 0 and -pending[0][0] > best * FAINT:
            weakness, _, trail = heappop(pending)
            spot, strength = trail[-1], -weakness
            span = self._source.span_at(spot)
            is_one = span and (span.kind == "function" or span.owner or span.name[:1].isupper())
            key = (spot.path, span) if is_one else spot[:2] if self._source.spans(spot.path) else spot.path
            if key in seen or (span and span.kind == IMPORT):
                continue
            seen.add(key)
            self._steps_left -= 1
            served, onward = self._views.at(spot), []
            for route, method in served or self._pages_around(spot):
                route = self._views.destination(route)
                if self._views.kind(route) == "page":
                    best = max(best, strength)
                    yield Reached(route, "", strength if served else strength / 2, trail)
                    continue
                method = method or self._views.method(route)
                callers = [each._replace(word=CALLED) for each in self._callers.of(route, method)]
                is_public = re.search(PUBLIC_API, route.path) or route.name.endswith(("-list", "-detail"))
                yield Reached(
                    route, method, strength * (BEHIND_A_PAGE if callers and not is_public else 0.8), trail
                )
                onward += self._shared(callers, strength * (BEHIND_A_PAGE if is_public else 1))
            targets = script_targets(self._source, spot) if spot is start else []
            onward += self._shared(targets, strength)
            users = self._users.of(spot)
            if served:  # a view's name is often an everyday word
                users = [user for user in users if self._is_call(user)]
            onward += self._shared(users, strength * (BEHIND_A_PAGE if served or targets else 1))
            for user, share in onward:
                heappush(pending, (-share, next(order), (*trail, user)))

    def _is_call(self, spot: Spot) -> bool:
        word = re.escape(spot.word)
        return bool(word and re.search(rf"\b{word}\(|<{word}\b|class \w+\(.*{word}", self._source.line(spot)))

    def _shared(self, users: list[Spot], strength: float) -> list[tuple[Spot, float]]:
        """The more users, the less each says. One that the title names says more."""
        files = Counter(user.path for user in users)
        shares = []
        for user in users:
            spread = len(files) ** 0.5 * files[user.path] ** 0.2
            shares.append(
                (user, strength * ONWARD / spread ** (0.5 if self._topic.matches(user.path) else 1))
            )
        return shares

    def _pages_around(self, spot: Spot) -> list[Served]:
        """One page stands for all those of a layout."""
        routes = self._views.wrapped_by(spot)
        if not routes and re.search(ON_EVERY_REQUEST, spot.path):
            routes = self._views.table.routes
        ranked = sorted(routes, key=self._topic.oddness)[:MANY_PAGES]
        return [Served(route) for route in ranked if self._views.kind(route) == "page"][:1]

    def _thinned(self, found: list[Reached]) -> list[Reached]:
        pages = [each for each in found if not each.method]
        top = max((each.strength for each in pages), default=0)
        alike = [each for each in pages if each.strength > top / 2]
        if len(alike) <= MANY_PAGES:
            return found
        return [min(alike, key=lambda each: self._topic.oddness(each.route))]
