"""Every route of one commit. A framework is a module with `find(project)`, listed here."""

from typing import TYPE_CHECKING

from reviews.engine.change import Snapshot
from reviews.engine.impact.records import Route
from reviews.engine.impact.routes import (
    django,
    express,
    fastapi,
    flask,
    nextjs,
    openapi,
    rails,
    react_router,
    remix,
    sveltekit,
)
from reviews.engine.impact.routes.project import Project
from reviews.engine.ports import FactStore

if TYPE_CHECKING:
    from reviews.engine.impact.graph import Graph

FRAMEWORKS = (nextjs, remix, sveltekit, react_router, express, django, fastapi, flask, rails, openapi)


def find_routes(snapshot: Snapshot, store: FactStore, graph: "Graph") -> list[Route]:
    return _found(snapshot, store, graph)[0]


def route_sources(snapshot: Snapshot, store: FactStore, graph: "Graph") -> set[str]:
    """The files whose content was read to find the routes."""
    return _found(snapshot, store, graph)[1]


def _found(snapshot: Snapshot, store: FactStore, graph: "Graph") -> tuple[list[Route], set[str]]:
    def find() -> tuple[list[Route], set[str]]:
        project = Project(snapshot, store, graph)
        routes = dict.fromkeys(route for framework in FRAMEWORKS for route in framework.find(project))
        return list(routes), project.read.union(project.modules.loaded)

    return snapshot.once("routes", find)
