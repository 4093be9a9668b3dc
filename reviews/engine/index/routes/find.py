"""Every route of one commit. A framework is a module with `find(project)`, listed here."""

import marshal
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from reviews.engine.change import Snapshot
from reviews.engine.index.cuts import cuts
from reviews.engine.languages.routing.project import TOO_MANY, Project
from reviews.engine.languages.routing.route import Route
from reviews.engine.limits import MAX_ROUTE_CHARS, MAX_ROUTES
from reviews.engine.ports import FactStore

if TYPE_CHECKING:
    from reviews.engine.index.graph import Graph

KIND = "routes"
# By name, since routes that are in the cache need none of them loaded.
FRAMEWORKS = (
    *(f"languages.javascript.routes.{name}" for name in ("nextjs", "nuxt", "remix", "sveltekit")),
    *(f"languages.javascript.routes.{name}" for name in ("react_router", "tanstack", "express", "nestjs")),
    *(f"languages.python.routes.{name}" for name in ("django", "fastapi", "flask")),
    *("languages.ruby.routes", "index.routes.openapi"),
)


def find_routes(snapshot: Snapshot, store: FactStore, graph: "Graph") -> list[Route]:
    return _found(snapshot, store, graph)[0]


def route_sources(snapshot: Snapshot, store: FactStore, graph: "Graph") -> set[str]:
    """The files whose content was read to find the routes."""
    return _found(snapshot, store, graph)[1]


def _found(snapshot: Snapshot, store: FactStore, graph: "Graph") -> tuple[list[Route], set[str]]:
    return snapshot.once("routes", lambda: _saved(snapshot, store) or _search(snapshot, store, graph))


def _saved(snapshot: Snapshot, store: FactStore) -> tuple[list[Route], set[str]] | None:
    """The base has usually been seen before, and then its graph need not be loaded."""
    saved = store.get(KIND, [snapshot.commit]).get(snapshot.commit)
    if not saved:
        return None
    routes, sources = marshal.loads(saved)
    return list(map(Route._make, routes)), sources


def _search(snapshot: Snapshot, store: FactStore, graph: "Graph") -> tuple[list[Route], set[str]]:
    project = Project(snapshot, store, graph)
    frameworks = (import_module(f"reviews.engine.{name}") for name in FRAMEWORKS)
    routes = list(
        dict.fromkeys(route for each in frameworks for route in _bounded(each.find(project), project))
    )
    sources = project.read.union(project.modules.loaded)
    if not (graph.unread or graph.unreadable_configs or cuts(snapshot)):
        store.put(KIND, {snapshot.commit: marshal.dumps((list(map(tuple, routes)), sources))})
    return routes, sources


def _bounded(routes: Iterator[Route], project: Project) -> Iterator[Route]:
    for count, route in enumerate(routes):
        if count == MAX_ROUTES:
            project.note_cut(TOO_MANY)
            return
        if len(route.path) <= MAX_ROUTE_CHARS:
            yield route
        else:
            project.note_cut(
                f"A route in {route.file} is over {MAX_ROUTE_CHARS:,} characters, and was left out."
            )
