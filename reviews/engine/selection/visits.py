"""Browser and client tests import none of the code that they run. They reach it through its routes."""

import re
from collections import Counter
from collections.abc import Callable, Container
from functools import cached_property

from reviews.engine.change import Change
from reviews.engine.index.commit import CommitIndex, index_of
from reviews.engine.index.inventory.read import Visit
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.index.walk import chain_to, dependents
from reviews.engine.languages.references import ROUTE
from reviews.engine.languages.routing.route import Route
from reviews.engine.line_numbers import line_finder
from reviews.engine.selection.choice import IN_DOUBT, VISITS, Selection

CYPRESS_SUPPORT = "cypress/support/"
CYPRESS_COMMAND = "Cypress.Commands.add("
STORED_ADDRESS = r"(?:self|cls|this)(\.\w+) = (?:f?[\"'`]|reverse)"


def lost_routes(change: Change, head: CommitIndex) -> list[ReachedRoute]:
    """The base's routes that the change removed, moved or renamed."""
    declaring = {path for route in head.routes for path in (route.file, *route.mounts)}
    declaring.update(head.route_sources)
    old_paths = {changed.old_path: changed for changed in change.paths if changed.old_blob}
    if not any(changed.status != "modified" or path in declaring for path, changed in old_paths.items()):
        return []
    kept = {(route.path, route.method, route.name) for route in head.routes}
    return [
        ReachedRoute(route, (cause,))
        for route in index_of(change.base, head.store).routes
        if (route.path, route.method, route.name) not in kept
        and (cause := next(filter(old_paths.get, (route.file, *route.mounts, *route.handlers)), None))
    ]


def reached_routes(
    routes: list[Route],
    files: dict[str, str],
    serves: Callable[[Route, str], bool] = lambda route, path: True,
) -> list[ReachedRoute]:
    """A file that lists routes imports all their views, so it counts only when it is itself changed."""
    reached = []
    for route in routes:
        causes = [path for path in route.handlers if path in files]
        causes += [
            path
            for path in (route.file, *route.mounts)
            if files.get(path) == "" and path not in route.handlers
        ]
        if causes := [path for path in causes if serves(route, path)]:
            reached.append(ReachedRoute(route, min((chain_to(path, files) for path in causes), key=len)))
    return reached


def _only_stored(helper: str) -> dict[int, str]:
    """By line, the attributes that test code sets to an address and makes no other use of."""
    uses, line_at = Counter(re.findall(r"\.\w+", helper)), line_finder(helper)
    found = re.finditer(STORED_ADDRESS, helper)
    return {line_at(stored.start()): stored[1] for stored in found if uses[stored[1]] == 1}


class RouteVisits:
    """The routes that each test and helper visits, matched once and only when a route is reached."""

    def __init__(self, head: CommitIndex, lost: list[ReachedRoute]) -> None:
        self._head = head
        self._lost = lost

    @cached_property
    def _visits(self) -> list[tuple[str, Visit, Route]]:
        tables = [RouteTable(self._head.routes), RouteTable(route for route, _ in self._lost)]
        return [
            (path, visit, route)
            for path, test in self._head.tests.items()
            for visit in test.visits
            for table in tables
            if table.routes
            for route in table.visited(visit.target)
        ]

    def choose(self, selection: Selection, reached: list[ReachedRoute], among: Container[str]) -> None:
        chains = dict([*self._lost, *reached])
        hits = [hit for hit in self._visits if hit[2] in chains] if chains else []
        hits.sort(key=lambda hit: len(chains[hit[2]]))
        texts = self._head.snapshot.texts(path for path, _, _ in hits if path not in selection.specs)
        stored = {path: _only_stored(text) for path, text in texts.items()}
        commands = {path for path, text in texts.items() if CYPRESS_COMMAND in text}
        # An address that a base class only stores is visited by the tests that read that attribute.
        groups: dict[str, dict[str, Route]] = {}
        for path, visit, route in hits:
            groups.setdefault(stored.get(path, {}).get(visit.line, ""), {}).setdefault(path, route)
        for attribute, visiting in sorted(groups.items()):
            sources = dependents(self._head.graph, visiting)
            # Cypress loads its support files for every spec, with no import.
            if support := next(
                (path for path in sources if CYPRESS_SUPPORT in path or path in commands), None
            ):
                sources = dict.fromkeys(filter(self._is_cypress_spec, selection.specs), support) | sources
            users = [chain_to(path, sources) for path in sources if path in among]
            texts = (
                self._head.snapshot.texts(path for chain in users for path in chain[1:]) if attribute else {}
            )
            for chain in users:
                if not attribute or any(attribute in texts.get(path, attribute) for path in chain[1:]):
                    route = visiting[chain[0]]
                    selection.offer(
                        chain[-1], (*chains[route], route.label, *chain), VISITS, f"visits {route.path}"
                    )

    def choose_redirected(self, selection: Selection, reached: list[ReachedRoute]) -> None:
        """A client that follows a redirect gets a page that it never asked for."""
        by_name = {found.route.name: found for found in reached if found.route.name}
        onward: dict[str, ReachedRoute | None] = {}
        leading = []
        for path, _, route in self._visits if by_name else ():
            view = route.handlers[0] if route.handlers else ""
            if view not in onward:
                named = self._head.graph.marks(view, ROUTE)
                onward[view] = next((by_name[name] for name in named if name in by_name), None)
            if (
                (target := onward[view])
                and path in selection.specs
                and not selection.is_chosen_for_source(path)
            ):
                leading.append((path, route, target))
        texts = self._head.snapshot.texts(path for path, _, _ in leading)
        for path, route, target in leading:
            if any(word in texts.get(path, "") for word in ("follow=True", "follow_redirects=True")):
                via = (*target.via, target.route.label, route.label)
                selection.offer(path, via, IN_DOUBT, f"may follow a redirect to {target.route.path}")

    def _is_cypress_spec(self, path: str) -> bool:
        return path in self._head.tests and self._head.tests[path].framework == "cypress"

    def with_known_route(self) -> set[str]:
        return set(dependents(self._head.graph, (path for path, _, _ in self._visits)))
