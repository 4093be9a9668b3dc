"""The places at which a tester meets a change."""

import re
from collections.abc import Iterable
from functools import cached_property

from reviews.engine.analysis import Analysis
from reviews.engine.checklist.markup import Markup
from reviews.engine.checklist.place import Place
from reviews.engine.checklist.places.access import who_gets_in
from reviews.engine.checklist.places.addresses import typed_address
from reviews.engine.checklist.places.callers import Callers
from reviews.engine.checklist.places.mails import Mail, read_mail
from reviews.engine.checklist.places.names import page_name
from reviews.engine.checklist.places.source import MAX_LINE_CHARS, Source, is_markup_file, is_shipped
from reviews.engine.checklist.places.starts import starts
from reviews.engine.checklist.places.topic import Topic, is_in_side_app, stems
from reviews.engine.checklist.places.unrouted import admin_action, unrouted
from reviews.engine.checklist.places.views import Views
from reviews.engine.checklist.places.walk import Reached, Walk
from reviews.engine.checklist.places.ways import way_along
from reviews.engine.index.classes import is_catalogue
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.index.symbols.modules import Modules
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import folder_of

MAX_PLACES = 5
MAX_FILES = 25  # of one change, the most edited first
MAX_LINES = 600  # of one file
SIDE_PAGE = r"/(?:embed|print|admin|test|legacy|console|debug|internal|public|share)"
WEAK = 0.12  # a place that counts this much less than the best is left out


class Places:
    def __init__(self, analysis: Analysis, markup: Markup) -> None:
        self._analysis = analysis
        self._source = Source(Modules(analysis.change.head, analysis.impact.store, analysis.impact.graph))
        self._views = Views(self._source, analysis.impact.routes)
        self._callers = Callers(self._source, self._views)
        self._topic = Topic(analysis.change.title, self._linked_routes)
        self._walk = Walk(self._source, self._views, self._callers, self._topic)
        self._markup = markup
        self._described: dict[tuple[Route, str], Place] = {}

    def of(self, path: str, lines: Iterable[int] = ()) -> list[Place]:
        """For lines of the head, or else the file's behavioural hunks. The best comes first."""
        return self._ranked(self._reached(path, sorted(set(lines)) or self._changed_lines(path)))

    def of_change(self) -> list[Place]:
        return list(self._of_change)

    def of_route(self, route: Route) -> Place:
        return self._describe(
            route, "" if self._views.kind(route) != "endpoint" else self._views.method(route)
        )

    def of_address(self, address: str) -> Place | None:
        """It may also be a route's name."""
        routes = sorted(self._views.table.visited(address), key=lambda route: route.method not in ("", "GET"))
        return self.of_route(min(routes, key=is_in_side_app)) if routes else None

    def mail(self, path: str) -> Mail:
        return read_mail(self._source, self._markup, self._topic, path)

    def sender_of(self, mail: Mail) -> Place | None:
        """An action of the admin site sends a mail at once, and so comes first."""
        actions = filter(None, (admin_action(self._source, self._views, spot) for spot in mail.users))
        if action := max(actions, key=lambda each: len(stems(each[1]) & stems(mail.name)), default=None):
            return self._describe(action[0], "")._replace(
                way=(f'Tick a row, and run the action "{action[1]}"',)
            )
        places = (place for spot in mail.users[:3] for place in self.of(spot.path, [spot.line]))
        return min(places, key=lambda place: bool(place.method), default=None)

    @cached_property
    def _of_change(self) -> list[Place]:
        files = [file for file in self._analysis.scope.behavioural_files if not file.ignored]
        files = [file for file in files if is_shipped(file.path) and file.status != "removed"]
        files.sort(key=lambda file: (is_catalogue(file.path), -file.additions - file.deletions))
        lines = {file.path: self._changed_lines(file.path) for file in files[:MAX_FILES]}
        return self._ranked(
            [each for path in lines if lines[path] for each in self._reached(path, lines[path])]
        )

    def _linked_routes(self) -> set[Route]:
        files = [file for file in self._analysis.scope.behavioural_files if is_shipped(file.path)]
        added = [line for file in files[:MAX_FILES] for hunk in file.hunks for line in hunk.added]
        targets = find_visits("\n".join(line[:MAX_LINE_CHARS] for line in added[:MAX_LINES]))
        return {route for target, _ in targets[:MAX_FILES] for route in self._views.table.visited(target)}

    def _changed_lines(self, path: str) -> list[int]:
        file = self._analysis.scope.by_path.get(path)
        if file and is_catalogue(path):  # a removed message says nothing of its neighbours
            return sorted(file.changed)
        return [line for hunk in file.behavioural_hunks for line in hunk.anchors] if file else []

    def _reached(self, path: str, lines: list[int]) -> list[Reached]:
        """Each with a strength that also weighs the edit."""
        if not lines or path not in self._source.snapshot.files or not is_shipped(path):
            return []
        is_seen = is_markup_file(path) or path.endswith(("jsx", "tsx"))
        found = starts(self._source, path, lines[:MAX_LINES])
        # A file counts by the root of its changed lines, however many starts share them.
        unit = (1.5 if is_seen else 1) / max(sum(found.values()), 1) ** 0.5
        return [
            reached._replace(strength=reached.strength * size * unit)
            for start, size in found.items()
            for reached in self._walk.from_(start) or unrouted(self._source, self._views, start)
        ]

    def _ranked(self, found: list[Reached]) -> list[Place]:
        groups: dict[tuple[str, str], list[Reached]] = {}
        for reached in sorted(found, key=lambda each: -each.strength):
            groups.setdefault((typed_address(reached.route.path), reached.method), []).append(reached)
        scores = {key: self._score(group) for key, group in groups.items()}
        ranked = sorted(groups, key=lambda key: (-scores[key], self._topic.oddness(groups[key][0].route)))
        return [
            self._describe(*groups[key][0][:2])._replace(way=self._way(groups[key]))
            for key in ranked[:MAX_PLACES]
            if scores[key] >= WEAK * scores[ranked[0]]
        ]

    def _score(self, group: list[Reached]) -> float:
        route, method = group[0][:2]
        named = self._topic.matches(f"{route.path} {route.symbol}")
        is_wanted = method and re.search(r"(?i)\b(?:api|endpoints?)\b", self._analysis.change.title)
        fit = (1 + min(named, 3) / 2) * (2 if is_wanted else 1) * (0.4 if is_in_side_app(route) else 1)
        # What lies in a page's own folder is made for it, and of two like pages the shorter is the main one.
        home = folder_of(route.file) if route.line == 1 else "\0"
        own = sum(each.strength for each in group if each.trail[0].path.startswith(home))
        fit *= 0.7 if re.search(SIDE_PAGE, route.path) and not named else 1
        return (
            fit * (sum(each.strength for each in group) + own / 2) * 0.9 ** route.path.strip("/").count("/")
        )

    def _way(self, group: list[Reached]) -> tuple[str, ...]:
        """That of the weightiest edit: another may lie behind a dialog that this one does not need."""
        return () if group[0].method else way_along(self._source, self._markup, group[0].trail)

    def _describe(self, route: Route, method: str) -> Place:
        if (route, method) not in self._described:
            name = "" if method else page_name(self._source, self._views, self._callers, self._markup, route)
            who = who_gets_in(self._source, self._views, route)
            self._described[route, method] = Place(typed_address(route.path), method, name, who)
        return self._described[route, method]
