"""Which routes a line serves, as their view, their entry in a table or their layout."""

import re
from collections import defaultdict
from typing import NamedTuple

from reviews.engine.checklist.places.source import IMPORT, Source, Span, Spot
from reviews.engine.checklist.places.views import VERBS, Views, action_of, is_whole_file
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import name_of

# A view set's methods and mixins: the end of the route's name, and the verb.
ACTIONS = {
    "destroy": ("detail", "DELETE"),
    "update": ("detail", "PATCH"),
    "retrieve": ("detail", "GET"),
    "create": ("list", "POST"),
    "list": ("list", "GET"),
}
FAILURES = ("error", "not-found", "_error", "+error")  # these wrap a page, and are not seen on it


class Served(NamedTuple):
    route: Route
    method: str = ""  # if the line tells which of the route's it serves


class Handlers:
    def __init__(self, source: Source, views: Views) -> None:
        self._source, self._views = source, views
        self._handled: dict[str, list[Route]] = defaultdict(list)
        self._wrapped: dict[str, list[Route]] = defaultdict(list)
        for route in views.table.routes:
            for position, handler in enumerate(route.handlers):
                (self._wrapped if position else self._handled)[handler].append(route)

    def at(self, spot: Spot) -> list[Served]:
        """One address for each view, however many it has."""
        routes, span = self._handled.get(spot.path, []), self._source.span_at(spot)
        if span and span.kind in (IMPORT, "type"):
            return []
        top = span.owner or span.name if span else ""
        named = [route for route in routes if top and route.symbol in (top, f"{top}.{span and span.name}")]
        if span and span.owner and not named:  # a decorated method
            named = [route for route in routes if route.symbol == span.name and route.file == spot.path]
        if span and named:
            return self._of_view(named, spot, span)
        if entries := self._entries_at(spot, span):
            is_table = spot.path.endswith(language_or_plain(spot.path).route_table or "\0")
            return [] if is_table and spot.word else self._folded(entries)
        whole = [route for route in routes if is_whole_file(route)]
        if whole and (not top or self._source.given_as(spot.path, top)):
            return self._folded(whole, top if top in VERBS else "POST" if top == "action" else "")
        return []

    def wrapped_by(self, spot: Spot) -> list[Route]:
        """The pages of a layout."""
        routes = self._wrapped.get(spot.path, [])
        if not routes or name_of(spot.path).rpartition(".")[0] in FAILURES or spot.path.endswith(".py"):
            return []
        span = self._source.span_at(spot)
        is_given = not span or self._source.given_as(spot.path, span.name)
        return [route for route in routes if not route.method] if is_given else []

    def _of_view(self, routes: list[Route], spot: Spot, span: Span) -> list[Served]:
        own = span.name if span.owner and span.kind == "function" else ""
        if not any(route.name.endswith(("-list", "-detail")) for route in routes) or len(routes) == 1:
            verb = own.upper() if own.upper() in VERBS else ""
            return self._folded([route for route in routes if route.method == verb] or routes, verb)
        if custom := [route for route in routes if own and action_of(route) == own not in ACTIONS]:
            return self._folded(custom)
        text = (own or self._source.line(spot)).lower()
        ending, verb = next((ACTIONS[word] for word in ACTIONS if word in text), ACTIONS["list"])
        return self._folded([route for route in routes if route.name.endswith(ending)] or routes, verb)

    def _entries_at(self, spot: Spot, span: Span | None) -> list[Route]:
        declared = [route for route in self._views.declared.get(spot.path, ()) if route.line > 1]
        if not declared or not spot.line:
            return []
        # A path stands on the first line of its statement, or on the next.
        for number in self._source.outward(spot):
            opens = self._source.between(spot.path, number, number).rstrip().endswith(("(", "{", "<Route"))
            lines = (number, number + 1) if opens else (number,)
            if found := [route for route in declared if route.line in lines]:
                return [route for route in found if route.line == found[0].line]
        return []

    def _folded(self, routes: list[Route], method: str = "") -> list[Served]:
        """Of aliases, the latest version of an API and the plainest address. A page comes before its form."""
        best: dict[str, Route] = {}
        for route in sorted(routes, key=_plainness):
            best.setdefault(route.method, route)
        if (page := best.get("GET")) and self._views.kind(page) == "page":
            return [Served(page)]
        return [Served(route, method) for route in best.values()]


def _plainness(route: Route) -> tuple[int, bool, int]:
    version = re.search(r"/v(\d{1,3})/", route.path)
    return -int(version[1]) if version else 0, not route.name, len(route.path)
