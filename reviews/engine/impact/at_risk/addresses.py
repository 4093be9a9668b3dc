"""Tests that open a route which the change moved, renamed or removed."""

import re
from collections.abc import Iterator

from reviews.engine.change import Change
from reviews.engine.impact.at_risk.reach import BROWSERS, Reach
from reviews.engine.impact.at_risk.records import Stale, title_at, was_updated
from reviews.engine.impact.inventory.read import TestFile, Visit
from reviews.engine.impact.records import Route
from reviews.engine.impact.routes.changes import RouteChange
from reviews.engine.impact.routes.match import RouteTable, is_literal, segments
from reviews.engine.impact.study import Impact
from reviews.engine.scope.records import ChangeScope

METHOD = r"\.(get|post|put|patch|delete)\("
REQUEST = rf"{METHOD}|\b(?:fetch|request|inject)\("
NOT_NEEDED = r"^\s*(?:#|//|\*)|\.not\.|not_to_|assertNot|not in "
EXPECTS_NO_PAGE = r"\b(?:404|405|410)\b|(?i:not[ _]?found)"
LINES_TO_ASSERTION = 3


def stale_addresses(change: Change, scope: ChangeScope, impact: Impact, reach: Reach) -> Iterator[Stale]:
    changes = {each.old: each for each in impact.route_changes if each.old}
    if not changes:
        return
    before = RouteTable(impact.base_routes)
    for path, test in impact.inventory.items():
        for visit in test.visits:
            served = before.visited(visit.target)
            if changes.keys().isdisjoint(served) or was_updated(scope.by_path.get(path), visit.line):
                continue
            lines = change.head.lines(path)[visit.line - 1 : visit.line + LINES_TO_ASSERTION]
            method = found[1].upper() if (found := re.search(METHOD, lines[0])) else ""
            served = _taking(served, method)
            old = next((route for route in served if route in changes), None)
            if not old or not _needs_page(test, lines):
                continue
            cause = changes[old]
            if not _still_answers(visit, cause, _taking(reach.routes.visited(visit.target), method)):
                title = title_at(test, visit.line, change.head)
                yield Stale(
                    path, visit.line, title, visit.target, _reason(visit, old, cause), cause.file, cause.line
                )


def _taking(routes: list[Route], method: str) -> list[Route]:
    return [route for route in routes if not method or route.method in ("", method)]


def _needs_page(test: TestFile, lines: list[str]) -> bool:
    """In a unit test of a script, an address is mostly just data."""
    opens = test.framework in BROWSERS or test.path.endswith(".py") or re.search(REQUEST, lines[0])
    return (
        bool(opens)
        and not re.search(NOT_NEEDED, lines[0])
        and not re.search(EXPECTS_NO_PAGE, " ".join(lines))
    )


def _still_answers(visit: Visit, cause: RouteChange, serving: list[Route]) -> bool:
    if not visit.target.startswith("/"):
        return bool(serving)
    # A route with fewer fixed words, such as a catch-all, answers with another page.
    fixed = _fixed_words(cause.old) if cause.old else 0
    return (
        cause.redirected
        or any(route == cause.new or _fixed_words(route) >= fixed for route in serving)
        or (
            bool(serving) and not cause.new and not all(re.search(r"\.\.\.|\*|path", r.path) for r in serving)
        )
    )


def _fixed_words(route: Route) -> int:
    return sum(map(is_literal, segments(route.path)))


def _reason(visit: Visit, old: Route, cause: RouteChange) -> str:
    if not visit.target.startswith("/"):
        fate = f'renames it to "{cause.new.name}"' if cause.new and cause.new.name else "removes that name"
        return f'The test asks for the route named "{visit.target}", but the change {fate}.'
    fate = f"moves that route to {cause.new.path}" if cause.new else f"removes the route {old.label}"
    return f"The test goes to {visit.target}, but the change {fate} and leaves no redirect."
