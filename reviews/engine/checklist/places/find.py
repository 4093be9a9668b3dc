"""The places at which a tester meets a change."""

from collections.abc import Iterable

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.place import Place
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.languages.routing.route import Route

MAX_PLACES = 5


class Places:
    def __init__(self, analysis: Analysis) -> None:
        self._reached = sorted(analysis.impact.affected.routes, key=lambda each: len(each.via))
        self._table = RouteTable(analysis.impact.routes)

    def of(self, path: str, lines: Iterable[int] = ()) -> list[Place]:
        """For lines of the head, or else the file's behavioural hunks. The best comes first."""
        return [self.of_route(route) for route, via in self._reached if via[0] == path][:MAX_PLACES]

    def of_change(self) -> list[Place]:
        return [self.of_route(route) for route, _ in self._reached[:MAX_PLACES]]

    def of_route(self, route: Route) -> Place:
        return Place(route.path, "" if route.method == "GET" else route.method)

    def of_address(self, address: str) -> Place | None:
        return next(map(self.of_route, self._table.visited(address)), None)
