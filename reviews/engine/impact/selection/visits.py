"""Browser and client tests import none of the code that they run. They reach it through its routes."""

import os
from collections.abc import Iterable

from reviews.engine.change import Change
from reviews.engine.impact.graph import Graph
from reviews.engine.impact.links.references import ROUTE
from reviews.engine.impact.records import ReachedRoute, Route
from reviews.engine.impact.routes.match import RouteTable
from reviews.engine.impact.selection.choice import IN_DOUBT, VISITS, Choice
from reviews.engine.impact.selection.walk import Walk
from reviews.engine.impact.survey import Survey, survey


def lost_routes(change: Change, head: Survey) -> list[ReachedRoute]:
    """The base's routes that the change removed, moved or renamed."""
    declaring = {path for route in head.routes for path in (route.file, *route.mounts)}
    old_paths = {changed.old_path: changed for changed in change.paths if changed.old_blob}
    if not any(changed.status != "modified" or path in declaring for path, changed in old_paths.items()):
        return []
    kept = {(route.path, route.method, route.name) for route in head.routes}
    return [
        ReachedRoute(route, (cause,))
        for route in survey(change.base, head.store).routes
        if (route.path, route.method, route.name) not in kept
        and (cause := next((path for path in _files_of(route) if path in old_paths), None))
    ]


def add_users_of_names(walk: Walk, lost: Iterable[ReachedRoute], graph: Graph) -> None:
    """reverse() and {% url %} fail, or give another address, once their route is gone or moved."""
    for route, via in lost:
        for path in graph.marked(ROUTE + route.name) if route.name else ():
            walk.add(path, via[0])
    walk.finish()


def reached_routes(routes: list[Route], walk: Walk) -> list[ReachedRoute]:
    """A file that lists routes imports all their views, so it counts only when it is itself changed."""
    reached = []
    for route in routes:
        causes = [path for path in route.handlers if path in walk.files]
        causes += [path for path in (route.file, *route.mounts) if walk.files.get(path) == ""]
        if causes:
            reached.append(ReachedRoute(route, min(map(walk.chain, causes), key=len)))
    return reached


def choose_visitors(
    choice: Choice, head: Survey, reached: list[ReachedRoute], lost: list[ReachedRoute]
) -> None:
    if not reached and not lost:
        return
    chains = dict([*lost, *reached])
    tables = [RouteTable(head.routes), *([RouteTable(route for route, _ in lost)] if lost else [])]
    visiting: dict[str, Route] = {}
    for path, test in choice.inventory.items():
        targets = dict.fromkeys(visit.target for visit in test.visits)
        routes = [route for target in targets for table in tables for route in table.visited(target)]
        if hits := [route for route in routes if route in chains]:
            visiting[path] = min(hits, key=lambda route: len(chains[route]))
    users = Walk(head.graph)
    for path in visiting:
        users.add(path)
    users.finish()
    for path in users.files:
        chain = users.chain(path)
        route = visiting[chain[0]]
        choice.offer(path, (*chains[route], route.label, *chain), VISITS, f"visits {route.path}")
    if os.environ.get("ALL"):
        route, via = (reached + lost)[0]
        for path in choice.in_browser:
            choice.offer(path, (*via, route.label), IN_DOUBT, "may")


def _files_of(route: Route) -> tuple[str, ...]:
    return (route.file, *route.mounts, *route.handlers)
