"""Pages that no route names: Django's own, and the one page of a single-page application."""

import re

from reviews.engine.checklist.places.source import Source, Spot, is_shipped
from reviews.engine.checklist.places.topic import SIDE_APP
from reviews.engine.checklist.places.views import Views
from reviews.engine.checklist.places.walk import Reached
from reviews.engine.index.classes import is_template, runs_in_browser
from reviews.engine.languages.routing.route import Route
from reviews.engine.paths import STYLE_ENDINGS, folder_of, name_of

ADMIN_PAGES = "<path:url>"


def unrouted(source: Source, views: Views, spot: Spot) -> list[Reached]:
    route = (
        _admin_list(source, views, spot)
        or _by_template_name(views, spot.path)
        or _only_page(source, views, spot)
    )
    return [Reached(route, "", 0.5, (spot,))] if route else []


def admin_action(source: Source, views: Views, spot: Spot) -> tuple[Route, str] | None:
    """The list that offers the method around a line as an action, and the action's label."""
    route, span = _admin_list(source, views, spot), source.span_at(spot)
    if not route or not span or not re.search(rf"""["']{re.escape(span.name)}["']""", source.text(spot.path)):
        return None
    described = re.search(r"""action\(.*description=(?:_\()?["']([^"']+)""", source.body(spot.path, span))
    return route, described[1] if described else span.name.replace("_", " ").capitalize()


def _admin_list(source: Source, views: Views, spot: Spot) -> Route | None:
    span = source.span_at(spot)
    if not span or not re.search(r"(?:^|/)admin(?:/\w+)?\.py$", spot.path):
        return None
    name = re.escape(span.owner or span.name)
    pattern = rf"register\((?:\w+\.)?(\w++)(?:, {name}\)|[^()]*\)\s*class {name}\b)"
    model = re.search(pattern, source.text(spot.path))
    site = next((route for route in views.table.routes if route.path.endswith(ADMIN_PAGES)), None)
    if not model or not site:
        return None
    app = name_of(re.sub(r"/?admin(?:/\w+)?\.py$", "", spot.path))
    return site._replace(path=f"{site.path.removesuffix(ADMIN_PAGES)}{app}/{model[1].lower()}/")


def _by_template_name(views: Views, path: str) -> Route | None:
    """The views of django.contrib.auth name these themselves."""
    if "/registration/" not in path:
        return None
    name = name_of(path).partition(".")[0].removesuffix("_form").replace("logged_out", "logout")
    return next((route for route in views.table.routes if route.name.rpartition(":")[2] == name), None)


def _only_page(source: Source, views: Views, spot: Spot) -> Route | None:
    path = spot.path
    if not (runs_in_browser(path) or is_template(path) or path.endswith(STYLE_ENDINGS)):
        return None
    if any(not route.method and not re.search(SIDE_APP, route.file) for route in views.table.routes):
        return None
    shells = [
        each for each in source.markup if name_of(each) == "index.html" and not re.search(SIDE_APP, each)
    ]
    is_used = path in shells or any(map(is_shipped, source.graph.importers(path)))
    is_client = any(each.endswith(("sx", ".vue", ".svelte")) for each in source.markup)
    is_server = re.search(r"(?:^|/)(?:server|backend|scripts|cli)/", folder_of(path))
    return (
        Route("/", "", shells[0], 1, (shells[0],))
        if shells and is_used and is_client and not is_server
        else None
    )
