"""What only a browser runs, and what browser tests may reach without naming it."""

import re
from typing import Literal

from reviews.engine.index.classes import runs_in_browser
from reviews.engine.index.commit import CommitIndex
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.records import ReachedRoute
from reviews.engine.index.routes.match import takes_parameter
from reviews.engine.index.walk import chain_to, dependents, is_page_asset
from reviews.engine.languages.references import NAMED
from reviews.engine.languages.registry import LANGUAGES
from reviews.engine.languages.routing.paths import may_be_served
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import STYLE_ENDINGS
from reviews.engine.selection.choice import IN_DOUBT, Selection
from reviews.engine.selection.reach import ReachedFiles
from reviews.engine.selection.visits import RouteVisits, reached_routes

NOT_SHIPPED = r"(?:^|/)(?:scripts|tools|docs?|examples?|\.\w+)/|\.(?:config|stories|d)\.\w+$|(?:^|/)\.[^/]*$"
VIEW_ENDINGS = (".tsx", ".jsx", ".vue", ".svelte", *STYLE_ENDINGS)
FIXTURES = r"async\s*+\(\s*+\{([^{}]*+)\}"
Entry = Literal["", "api", "dynamic address"]


def pages_loading(
    walk: ReachedFiles, files: dict[str, str], head: CommitIndex
) -> tuple[dict[str, str], list[ReachedRoute]]:
    """Routes whose template links a reached asset, or whose application shell is reached.

    Also returns `files` with the files that lead to them.
    """
    shells = _in_shell(walk, head)
    linking = {
        user: path
        for path in reversed(walk.files)
        for user, clauses in head.graph.clauses(path).items()
        if clauses.startswith(NAMED) and is_page_asset(path, user)
    }
    if not linking:
        return files, shells
    templates = dependents(head.graph, linking) | linking
    files = templates | walk.files | files
    return files, [*shells, *reached_routes(head.routes, files, lambda _, path: path in templates)]


def _in_shell(walk: ReachedFiles, head: CommitIndex) -> list[ReachedRoute]:
    """A script that lists routes, and whatever loads that script, runs on each of those routes."""
    listed: dict[str, list[Route]] = {}
    for route in head.routes:
        if route.file not in route.handlers[:1] and runs_in_browser(route.file):
            listed.setdefault(route.file, []).append(route)
    if not listed:
        return []
    pages = {route.handlers[0] for routes in listed.values() for route in routes if route.handlers}
    around_pages = dependents(head.graph, walk.starts, stop_at=pages)
    files = walk.files | around_pages | {path: walk.files[path] for path in walk.starts}
    reached = []
    for path, routes in listed.items():
        shell = dependents(head.graph, [path])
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
        entries = facts_per_blob(head.snapshot, head.store, "entry", specs, entry_of)
        known = visitors.with_known_route()
        only_views = all(path.endswith(VIEW_ENDINGS) or path in selection.inventory for path in files)
        # A test writes a fixed address out, and learns one that holds an id.
        may_be_dynamic = not routes or any(takes_parameter(route.path) for route, _ in routes)
        specs = [
            spec
            for spec in specs
            if (may_be_dynamic and entries.get(spec) == "dynamic address")
            or (spec not in known and not (only_views and entries.get(spec) == "api"))
        ]
        why = "the pages that it opens are not known"
    for spec in specs:
        selection.offer(spec, via, IN_DOUBT, f"may reach it: {why}")


def _auto_imported(files: dict[str, str], head: CommitIndex) -> str | None:
    folders = tuple(folder for each in LANGUAGES for folder in each.auto_imported_folders(head.snapshot))
    return next((path for path in files if path.startswith(folders) and may_be_served(path)), None)


def entry_of(spec: str) -> Entry:
    """Whether its tests ask only for `request`, or open an address that they get at run time."""
    fixtures = set(re.findall(r"\w+", " ".join(set(re.findall(FIXTURES, spec)))))
    if fixtures - {"baseURL"} == {"request"} and not re.search(r"\.(?:goto|launch|newPage)\(", spec):
        return "api"
    opened = set(re.findall(r"\.(?:goto|visit)\((\w+)", spec))
    awaited = spec.split(" = await ")[:-1] if opened else []
    is_learnt = any(opened.intersection(before[-100:].rsplit(None, 1)[-1:]) for before in awaited)
    return "dynamic address" if is_learnt else ""
