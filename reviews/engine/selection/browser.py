"""What only a browser runs, and what browser tests may reach without naming it."""

import re

from reviews.engine.index.classes import runs_in_browser
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.routes.match import takes_parameter
from reviews.engine.index.walk import Walk, chain_to, dependents
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.languages.routing.paths import may_be_served
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import STYLE_ENDINGS
from reviews.engine.selection.browser_scan import scan_browser_tests
from reviews.engine.selection.choice import IN_DOUBT, Selection
from reviews.engine.selection.visits import RouteVisits, reached_routes

NOT_SHIPPED = r"(?:^|/)(?:scripts|tools|docs?|examples?|\.\w+)/|\.(?:config|stories|d)\.\w+$|(?:^|/)\.[^/]*$"
VIEW_ENDINGS = (".tsx", ".jsx", ".vue", ".svelte", *STYLE_ENDINGS)


def pages_loading(
    walk: Walk, files: dict[str, str], head: CommitIndex
) -> tuple[dict[str, str], list[ReachedRoute]]:
    """Routes whose template links a reached asset, or whose application shell is reached.

    Also returns `files` with the files that lead to them.
    """
    shells = _in_shell(walk, head)
    if not walk.pages:
        return files, shells
    templates = dependents(head.graph, walk.pages)
    files = templates | walk.files | files
    return files, [*shells, *reached_routes(head.routes, files, lambda _, path: path in templates)]


def _in_shell(walk: Walk, head: CommitIndex) -> list[ReachedRoute]:
    """A script that lists routes, and whatever loads that script, runs on each of those routes."""
    listed: dict[str, list[Route]] = {}
    for route in head.routes:
        if route.file not in route.handlers[:1] and runs_in_browser(route.file):
            listed.setdefault(route.file, []).append(route)
    if not listed:
        return []
    pages = {route.handlers[0] for routes in listed.values() for route in routes if route.handlers}
    around_pages = dependents(head.graph, walk.starts, stop_at=pages)
    files = walk.files | around_pages
    reached = []
    for path, routes in listed.items():
        shell = dependents(head.graph, {path: ""})
        causes = (part for part in shell if part in around_pages and part not in head.tests)
        if cause := next(filter(may_be_served, causes), None):
            reached += [ReachedRoute(route, chain_to(cause, files)) for route in routes]
    return reached


def choose_in_doubt(
    selection: Selection,
    files: dict[str, str],
    routes: list[ReachedRoute],
    visitors: RouteVisits,
    head: CommitIndex,
) -> None:
    """Pages call endpoints and link to other pages, so a browser test runs more than it is seen to visit."""
    specs = sorted(selection.in_browser.intersection(selection.specs))
    shipped = [
        path
        for path, source in files.items()
        if not source
        and (runs_in_browser(path) or path.endswith(STYLE_ENDINGS))
        and path not in selection.inventory
        and not re.search(NOT_SHIPPED, path)
    ]
    if not specs or not (routes or shipped):
        return
    via = (*routes[0].via, routes[0].route.label) if routes else (shipped[0],)
    if not any(selection.is_chosen_for_source(spec) for spec in specs):
        why = "no browser test is known to"
    elif unseen := _auto_imported(files, head):
        via, why = chain_to(unseen, files), "Nuxt imports it by itself"
    else:
        ways = {
            spec: way
            for spec, (_, way) in scan_browser_tests(head.snapshot, head.store, selection.in_browser).items()
        }
        known = visitors.with_known_route()
        only_views = all(path.endswith(VIEW_ENDINGS) or path in selection.inventory for path in files)
        # A test writes a fixed address out, and learns one that holds an id.
        may_be_dynamic = not routes or any(takes_parameter(route.path) for route, _ in routes)
        specs = [
            spec
            for spec in specs
            if (may_be_dynamic and ways.get(spec) == "dynamic address")
            or (spec not in known and not (only_views and ways.get(spec) == "api"))
        ]
        why = "the pages that it opens are not known"
    for spec in specs:
        selection.offer(spec, via, IN_DOUBT, f"may reach it: {why}")


def _auto_imported(files: dict[str, str], head: CommitIndex) -> str | None:
    folders = tuple(folder for each in LANGUAGES for folder in each.auto_imported_folders(head.snapshot))
    return next((path for path in files if path.startswith(folders) and may_be_served(path)), None)
