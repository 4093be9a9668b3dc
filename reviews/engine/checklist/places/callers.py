"""The forms, links and scripts that call a route."""

import re
from functools import cached_property

from reviews.engine.checklist.places.source import MAX_SEARCHED, Source, Spot, is_markup_file, is_shipped
from reviews.engine.checklist.places.views import Views
from reviews.engine.index.classes import runs_in_browser
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.routes.match import is_literal, segments, takes_parameter
from reviews.engine.languages.references import ROUTE
from reviews.engine.languages.routing.route import Route
from reviews.engine.line_numbers import line_finder

PREFIX = r"/api(?:/v\d+)?(?=/)"  # a client often adds this to every address
LINK = r"href|\bto=|push\(|replace\(|[rR]edirect|navigate|[uU]rl\(|[pP]ath\b|revalidate"
DECLARES = r"\b(?:app|\w*[rR]outer?)\.\w+\("
VERB_WORDS = {"DELETE": r"(?i)\bdel\b|delete", "GET": r"(?i)\bget\b|useQuery|useSWR"}
WRITES = r"(?i)post|put\b|patch|update|mutat|submit|<form"


class Callers:
    def __init__(self, source: Source, views: Views) -> None:
        self._source, self._views = source, views

    def by_name(self, route: Route) -> list[Spot]:
        """In templates. Flask lets a blueprint's own leave its name out."""
        names = [route.name, "." + route.name.rpartition(".")[2]] if route.name else []
        spots = []
        for name in names:
            paths = [path for path in self._source.graph.marked(ROUTE + name) if is_markup_file(path)]
            pattern = rf"""["']{re.escape(name)}["']"""
            spots += self._source.search(name, pattern, filter(is_shipped, paths), route.file)
        return spots

    def of(self, route: Route, method: str) -> list[Spot]:
        """Those that seem to use this method, if any do."""
        if named := self.by_name(route):
            return named
        spots = self._by_address(route)

        def has(pattern: str, spot: Spot) -> bool:
            return bool(re.search(pattern, self._source.between(spot.path, spot.line - 1, spot.line + 2)))

        if method == "GET":
            fitting = [spot for spot in spots if has(VERB_WORDS["GET"], spot) or not has(WRITES, spot)]
        else:
            fitting = [spot for spot in spots if has(VERB_WORDS.get(method, WRITES), spot)]
        return fitting or spots

    def page_named_like(self, route: Route) -> Route | None:
        """A typed client spells no address, but /api/auth/signup is sent from /signup."""
        last = "".join(segments(route.path)[-1:])
        is_internal = is_literal(last) and re.match(r"/api/(?!v\d)", route.path)
        pages = [page for page in self._views.table.routes if is_internal and page.path.endswith("/" + last)]
        pages = [
            page for page in pages if not takes_parameter(page.path) and self._views.kind(page) == "page"
        ]
        return pages[0] if len(pages) == 1 else None

    def _by_address(self, route: Route) -> list[Spot]:
        word = next(filter(is_literal, reversed(segments(route.path))), "")
        prefix = re.match(PREFIX, route.path)
        spots = []
        for path, visits in self._visits.items() if word else ():
            for target, line in visits:
                if word not in target or path in (route.file, *route.handlers[:1]):
                    continue
                spot = Spot(path, line)
                is_meant = self._serves(route, target) or (
                    prefix
                    and self._serves(route, prefix[0] + target)
                    and not re.search(LINK, self._source.line(spot))
                    and not re.search(DECLARES, self._source.line(spot))
                )
                spots += [spot] if is_meant else []
        return spots

    def _serves(self, route: Route, target: str) -> bool:
        return any(each.path == route.path for each in self._views.table.visited(target))

    @cached_property
    def _visits(self) -> dict[str, list[tuple[str, int]]]:
        source = self._source
        paths = [path for path in source.code if runs_in_browser(path) or is_markup_file(path)]
        found = facts_per_blob(
            source.snapshot, source.modules.store, "addresses", paths[: 3 * MAX_SEARCHED], _read
        )
        return {path: visits for path, visits in found.items() if visits}


def _read(text: str) -> list[tuple[str, int]]:
    visits = find_visits(text)
    line_at = line_finder(text if visits else "")
    return [(target, line_at(offset)) for target, offset in visits]
