"""Browser and client tests import none of the code that they run. They reach it through its routes."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Container, Iterable
from functools import cached_property

from reviews.engine.change import Change, split_lines
from reviews.engine.index.commit import CommitIndex, index_of
from reviews.engine.index.graph import Graph
from reviews.engine.index.inventory.read import Visit
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.routes.find import route_sources
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.index.walk import Walk, chain_to, dependents
from reviews.engine.languages.references import ROUTE
from reviews.engine.languages.routing.route import Route
from reviews.engine.line_numbers import line_finder
from reviews.engine.selection.choice import IN_DOUBT, VISITS, Selection

COMMAND = r"""Cypress\.Commands\.add\(\s*["'](\w+)"""
STORED_ADDRESS = r"\s*(?:self|cls|this)(\.\w+) = (?:f?[\"'`]|reverse)"


def lost_routes(change: Change, head: CommitIndex) -> list[ReachedRoute]:
    """The base's routes that the change removed, moved or renamed."""
    declaring = {path for route in head.routes for path in (route.file, *route.mounts)}
    declaring.update(route_sources(head.snapshot, head.store, head.graph))
    old_paths = {changed.old_path: changed for changed in change.paths if changed.old_blob}
    if not any(changed.status != "modified" or path in declaring for path, changed in old_paths.items()):
        return []
    kept = {(route.path, route.method, route.name) for route in head.routes}
    return [
        ReachedRoute(route, (cause,))
        for route in index_of(change.base, head.store).routes
        if (route.path, route.method, route.name) not in kept
        and (cause := next((path for path in _files_of(route) if path in old_paths), None))
    ]


def add_users_of_names(walk: Walk, lost: Iterable[ReachedRoute], graph: Graph) -> None:
    """reverse() and {% url %} fail, or give another address, once their route is gone or moved."""
    for route, via in lost:
        for path in graph.marked(ROUTE + route.name) if route.name else ():
            walk.add(path, via[0])
    walk.finish()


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


class HelperSource:
    """Test code that visits an address on behalf of tests."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = split_lines(text)

    def only_stored_in(self, line: int) -> str:
        """The attribute that this line sets, if the helper makes no other use of it."""
        stored = re.match(STORED_ADDRESS, self._lines[line - 1])
        return stored[1] if stored and self._attributes[stored[1]] == 1 else ""

    def command_at(self, line: int) -> str:
        """The custom Cypress command that holds this line."""
        before = bisect_right(self._commands, line, key=lambda command: command[0])
        return self._commands[before - 1][1] if before else ""

    @cached_property
    def _attributes(self) -> Counter[str]:
        return Counter(re.findall(r"\.\w+", self._text))

    @cached_property
    def _commands(self) -> list[tuple[int, str]]:
        line_at = line_finder(self._text)
        return [(line_at(found.start(1)), found[1]) for found in re.finditer(COMMAND, self._text)]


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
        helpers = {path: HelperSource(text) for path, text in texts.items()}
        # An address that a base class only stores is visited by the tests that read that attribute.
        groups: dict[str, dict[str, Route]] = {}
        commands: dict[str, tuple[str, Route]] = {}
        for path, visit, route in hits:
            helper = helpers.get(path)
            groups.setdefault(helper.only_stored_in(visit.line) if helper else "", {}).setdefault(path, route)
            if helper and (command := helper.command_at(visit.line)):
                commands.setdefault(command, (path, route))
        for command, (path, route) in commands.items():
            for caller in self._callers.get(command, ()):
                if caller in among:
                    via = (*chains[route], route.label, path, caller)
                    selection.offer(caller, via, VISITS, f"visits {route.path}")
        for attribute, visiting in sorted(groups.items()):
            sources = dependents(self._head.graph, dict.fromkeys(visiting, ""))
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

    @cached_property
    def _callers(self) -> dict[str, list[str]]:
        """Specs call a custom Cypress command without importing it."""
        specs = (path for path, test in self._head.tests.items() if test.is_spec and "cy" in path)
        callers: dict[str, list[str]] = {}
        for path, text in self._head.snapshot.texts(specs).items():
            for name in set(re.findall(r"\.(\w++)\(", text)):
                callers.setdefault(name, []).append(path)
        return callers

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

    def with_known_route(self) -> set[str]:
        return set(dependents(self._head.graph, {path: "" for path, _, _ in self._visits}))


def _files_of(route: Route) -> tuple[str, ...]:
    return (route.file, *route.mounts, *route.handlers)
