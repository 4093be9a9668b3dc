"""From a line, up through its users, to the routes at which it runs. The likeliest way is tried first."""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from reviews.engine.checklist.places.callers import Callers
from reviews.engine.checklist.places.procedures import CALLED
from reviews.engine.checklist.places.served import Handlers, Served
from reviews.engine.checklist.places.source import IMPORT, Source, Span, Spot
from reviews.engine.checklist.places.starts import script_targets
from reviews.engine.checklist.places.topic import Topic
from reviews.engine.checklist.places.users import Users
from reviews.engine.checklist.places.views import Views
from reviews.engine.languages.routing.route import Route

MAX_STEPS = 70  # of one walk
MAX_ALL_STEPS = 2_500  # of one review
MANY_PAGES = 10  # code that more pages show gets one of them
SURE = 0.2  # with no page yet, a way is given up as if one of this strength were found
FAINT = 0.1  # a way that is this much weaker than the best one found is not followed
# What is left of a way's strength: after a step; at an endpoint that a page calls; at one that none calls.
ONWARD, BEHIND_A_PAGE, UNCALLED = 0.92, 0.3, 0.8
THROUGH_A_REGISTRY = 0.15
UNTELLING = r"/trpc/\W|^(?!GET /$)\w+ \W*$"  # it carries every procedure, or its prefix is unknown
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
        self._users, self._handlers = Users(source), Handlers(source, views)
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
        best = SURE  # of the pages so far
        while pending and len(seen) < MAX_STEPS and self._steps_left > 0 and -pending[0][0] > best * FAINT:
            weakness, _, trail = heappop(pending)
            spot, strength = trail[-1], -weakness
            span = self._source.span_at(spot)
            is_one = span and not self._source.is_table(spot.path, span)
            key = (spot.path, span) if is_one else spot[:2]
            if key in seen or (span and span.kind == IMPORT):
                continue
            seen.add(key)
            self._steps_left -= 1
            served, onward = self._handlers.at(spot), []
            for route, method in served or self._pages_around(spot):
                route = self._views.destination(route)
                if self._views.kind(route) == "page":
                    best = max(best, strength)
                    yield Reached(route, "", strength if served else strength / 2, trail)
                    continue
                method = method or self._views.method(route, spot)
                callers = [each._replace(word=CALLED) for each in self._callers.of(route, method)]
                # A view set is made for other programs, even if a page borrows from it.
                is_public = route.name.endswith(("-list", "-detail"))
                onward += self._shared(callers, strength * (BEHIND_A_PAGE if is_public else 1))
                if not callers and method != "GET" and (page := self._callers.page_named_like(route)):
                    yield Reached(page, "", strength * ONWARD, trail)
                if not re.search(UNTELLING, f"{method} {route.path}"):
                    share = BEHIND_A_PAGE if callers and not is_public else UNCALLED
                    yield Reached(route, method, strength * share, trail)
            targets = script_targets(self._source, spot) if spot is start else []
            onward += self._shared(targets, strength)
            users = self._users.of(spot)
            if served:  # a view's name is often an everyday word
                users = [user for user in users if self._is_call(user)]
            share = BEHIND_A_PAGE if served or targets else 1
            if span and not is_one and spot is not start and self._is_registry(spot.path, span, users):
                share = THROUGH_A_REGISTRY
            onward += self._shared(users, strength * share)
            for user, share in onward:
                heappush(pending, (-share, next(order), (*trail, user)))

    def _is_registry(self, path: str, span: Span, users: list[Spot]) -> bool:
        """A long list whose users take it whole, and so say little of one entry."""
        is_literal = re.search(r"= *[{\[]$", self._source.between(path, span.first, span.first))
        return bool(is_literal) and span.last - span.first > MANY_PAGES and any(user.word for user in users)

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
        routes = self._handlers.wrapped_by(spot)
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
