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
    project = Project(snapshot, store, graph)
    return list(dict.fromkeys(route for framework in FRAMEWORKS for route in framework.find(project)))
