"""What only a browser runs, and what browser tests may reach without naming it."""

import re

from reviews.engine.index.classes import runs_in_browser
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.walk import dependents, is_page_asset
from reviews.engine.languages.references import NAMED
from reviews.engine.paths import STYLE_ENDINGS
from reviews.engine.selection.choice import IN_DOUBT, Selection
from reviews.engine.selection.visits import RouteVisits, reached_routes

NOT_SHIPPED = r"(?:^|/)(?:scripts|tools|docs?|examples?|\.\w+)/|\.(?:config|stories|d)\.\w+$|(?:^|/)\.[^/]*$"


def pages_loading(
    reached: dict[str, str], files: dict[str, str], head: CommitIndex
) -> tuple[dict[str, str], list[ReachedRoute]]:
    """Routes whose template links a reached asset, and `files` with the files that lead to them."""
    linking = {
        user: path
        for path in reversed(reached)
        for user, clauses in head.graph.clauses(path).items()
        if clauses.startswith(NAMED) and is_page_asset(path, user)
    }
    if not linking:
        return files, []
    templates = dependents(head.graph, linking) | linking
    files = templates | reached | files
    return files, reached_routes(head.routes, files, lambda _, path: path in templates)


def choose_in_doubt(
    selection: Selection, changed: list[str], routes: list[ReachedRoute], visitors: RouteVisits
) -> None:
    """Pages call endpoints and link to other pages, so a browser test runs more than it is seen to visit."""
    specs = sorted(selection.in_browser.intersection(selection.specs))
    shipped = [
        path
        for path in changed
        if (runs_in_browser(path) or path.endswith(STYLE_ENDINGS))
        and path not in selection.inventory
        and not re.search(NOT_SHIPPED, path)
    ]
    if not specs or not (routes or shipped):
        return
    via = (*routes[0].via, routes[0].route.label) if routes else (shipped[0],)
    if not any(selection.is_chosen_for_source(spec) for spec in specs):
        why = "no browser test is known to"
    else:
        known = visitors.with_known_route()
        specs = [spec for spec in specs if spec not in known]
        why = "the pages that it opens are not known"
    for spec in specs:
        selection.offer(spec, via, IN_DOUBT, f"may reach it: {why}")
