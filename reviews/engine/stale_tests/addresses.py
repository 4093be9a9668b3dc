"""Tests that open a route which the change moved, renamed or removed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reviews.engine.change import Change
from reviews.engine.impact import Impact
from reviews.engine.index.inventory.read import TestFile, Visit
from reviews.engine.index.routes.changes import RouteChange
from reviews.engine.index.routes.match import RouteTable, is_literal, segments
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.testing.reader import title_at
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.records import Stale, was_updated
from reviews.engine.wording import listing

METHOD = r"\.(get|post|put|patch|delete)\("
REQUEST = rf"{METHOD}|\b(?:fetch|request|inject)\("
NOT_NEEDED = r"^\s*(?:#|//|\*)|\.not\.|not_to_|assertNot|not in "
EXPECTS_NO_PAGE = r"\b(?:404|405|410)\b|(?i:not[ _]?found)"
CATCH_ALL = r"\.\.\.|\*|<path:|:path}"
LINES_TO_ASSERTION = 3
LINES_OF_CALL = 3


def stale_addresses(change: Change, scope: ChangeScope, impact: Impact) -> Iterator[Stale]:
    changes = {each.old: each for each in impact.route_changes if each.old}
    if not changes:
        return
    before, after = RouteTable(impact.base_routes), RouteTable(impact.routes)
    lines_of = lru_cache(1)(change.head.lines)
    visits = ((test, visit) for test in impact.inventory.values() for visit in test.visits)
    for test, visit in visits:
        changed = [route for route in before.visited(visit.target) if route in changes]
        if not changed or was_updated(scope.by_path.get(test.path), visit.line):
            continue
        lines = lines_of(test.path)
        method = found[1].upper() if (found := re.search(METHOD, lines[visit.line - 1])) else ""
        old = next(iter(_taking(changed, method)), None)
        if not old or not _needs_page(test, lines, visit.line):
            continue
        cause, serving = changes[old], after.visited(visit.target)
        if not _still_answers(visit, old, cause, _taking(serving, method)):
            reason = _reason(visit, old, cause)
            if method and (taken := sorted({route.method for route in serving if route.path == old.path})):
                reason = f"The test sends {method} to {old.path}, which now takes only {listing(taken)}."
            title = title_at(test.path, change.head.text(test.path) or "", visit.line)
            yield Stale(test.path, visit.line, title, visit.target, reason, cause.file, cause.line)


def _taking(routes: list[Route], method: str) -> list[Route]:
    return [route for route in routes if not method or route.method in ("", method)]


def _needs_page(test: TestFile, lines: list[str], line: int) -> bool:
    """In a unit test of a script, an address is mostly just data."""
    statement = re.split(r"[;)]\s*\n", "\n".join(lines[max(line - 1 - LINES_OF_CALL, 0) : line]))[-1]
    is_script = language_or_plain(test.path).runs_in_browser
    if is_script and not (test.in_browser or re.search(REQUEST, statement)):
        return False
    following = " ".join(lines[line - 1 : line + LINES_TO_ASSERTION])
    return not (re.search(NOT_NEEDED, lines[line - 1]) or re.search(EXPECTS_NO_PAGE, following))


def _still_answers(visit: Visit, old: Route, cause: RouteChange, serving: list[Route]) -> bool:
    if not visit.target.startswith("/"):
        return bool(serving)
    if cause.redirected or cause.new in serving:
        return True
    if cause.new:
        # The page went elsewhere, so a route with fewer fixed words answers with another one.
        return any(_fixed_words(route) >= _fixed_words(old) for route in serving)
    return not all(re.search(CATCH_ALL, route.path) for route in serving)


def _fixed_words(route: Route) -> int:
    return sum(map(is_literal, segments(route.path)))


def _reason(visit: Visit, old: Route, cause: RouteChange) -> str:
    if not visit.target.startswith("/"):
        fate = f'renames it to "{cause.new.name}"' if cause.new and cause.new.name else "removes that name"
        return f'The test asks for the route named "{visit.target}", but the change {fate}.'
    fate = f"moves that route to {cause.new.path}" if cause.new else f"removes the route {old.label}"
    return f"The test goes to {visit.target}, but the change {fate} and leaves no redirect."
