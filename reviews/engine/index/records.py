"""What the impact modules hand to each other. `affected` imports this, so it stays light."""

from typing import NamedTuple

from reviews.engine.languages.routing.route import Route


class ReachedRoute(NamedTuple):
    route: Route
    via: tuple[str, ...]  # from a changed file to the route's handler


class SelectedTest(NamedTuple):
    path: str
    via: tuple[str, ...]  # from a changed file to the test; a step is a path or a route's label
    confidence: float
    reason: str  # a few words: "imports it", "visits /cart", "conftest.py changed"


class Affected(NamedTuple):
    tests: tuple[SelectedTest, ...]  # the most likely to notice the change come first
    routes: tuple[ReachedRoute, ...]
    files: dict[str, str]  # every reached file, and the file it was reached from ("" for a changed one)
    hubs: tuple[str, ...]  # changed files with more than 40 importers
    notes: tuple[str, ...]  # sentences on unresolved imports, unparsed files and other languages
