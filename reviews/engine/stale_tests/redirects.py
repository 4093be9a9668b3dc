"""Tests that expect to be sent to one route, where the change now sends them to another."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from operator import attrgetter
from posixpath import basename
from typing import NamedTuple

from reviews.engine.change import Change
from reviews.engine.impact import Impact
from reviews.engine.index.inventory.read import TestFile, Visit
from reviews.engine.index.inventory.visits import address_path
from reviews.engine.index.symbols.uses import owners_by_line
from reviews.engine.languages.routing.route import Route
from reviews.engine.line_numbers import line_finder
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.stale_tests.addresses import NOT_NEEDED
from reviews.engine.stale_tests.definitions import NAME, definitions_run
from reviews.engine.stale_tests.reach import Reach, spread
from reviews.engine.stale_tests.records import Stale, lines_of, title_at, was_updated
from reviews.engine.stale_tests.unchecked import Unchecked

SENDS = (
    r"(?:[rR]edirect(?:Response|_to)?\(|navigate\(|goto\(|(?:[rR]outer|history)\.(?:push|replace)\("
    r"|<(?:Navigate|Redirect) to=|(?:success_url|location\.href) =|destination:|return(?= reverse))"
    r"""(?:[\s{]|30\d,|url=|(?:reverse|reverse_lazy|url_for)\()*+f?["'`]([^"'`\s]++)["'`](?! ?\+)"""
)
EXPECTS_ADDRESS = (
    r"(?i)assert_?redirects|location|\.url\b|to_?have_?url|wait_?for_?url|pathname|\.should\(.(?:eq|include)"
    r"|(?:push|replace|navigate|redirect)\w*\)\.toHaveBeen"
)
LINES_OF_STATEMENT = 3


class _Redirect(NamedTuple):
    target: str
    line: int


class _Turn(NamedTuple):
    """A redirect that now leads elsewhere."""

    file: FileScope
    owner: str  # the definition in which it stands
    new: _Redirect


def stale_redirects(
    change: Change, scope: ChangeScope, impact: Impact, reach: Reach, unchecked: Unchecked
) -> Iterator[Stale]:
    turns: dict[Route, list[_Turn]] = {}
    for file in scope.behavioural_files:
        for route, each in _turns(file, reach) if file.file_class == "source" and not file.ignored else ():
            turns.setdefault(route, []).append(each)
    check = _Check(change, reach)
    for test in impact.inventory.values() if turns else ():
        with unchecked.noting(test.path):
            for index, visit in enumerate(test.visits):
                routes = [route for route in reach.routes.visited(visit.target) if route in turns]
                if not routes or was_updated(scope.by_path.get(test.path), visit.line):
                    continue
                unchecked.effort.spend(100 * len(turns[routes[0]]))
                if turn := check.cause(test, index, routes[0], turns[routes[0]]):
                    title = title_at(test, visit.line, change.head.text(test.path) or "")
                    fate = f"{basename(turn.file.path)} now leads to {turn.new.target}"
                    reason = f"The test expects to arrive at {visit.target}, but {fate}."
                    yield Stale(
                        test.path, visit.line, title, visit.target, reason, turn.file.path, turn.new.line
                    )


def _redirects(text: str) -> list[_Redirect]:
    found = list(re.finditer(SENDS, text))
    line_at = line_finder(text if found else "")
    return [_Redirect(address_path(each[1]), line_at(each.start(1))) for each in found]


def _turns(file: FileScope, reach: Reach) -> Iterator[tuple[Route, _Turn]]:
    """Where a hunk swaps a redirect for one to another route."""
    edits = [hunk for hunk in file.behavioural_hunks if hunk.added and hunk.removed]
    before = _redirects(file.old_text) if edits and reach.routes.routes else []
    after = _redirects(file.new_text) if before else []
    owners = cache(lambda: owners_by_line(file.path, file.new_text))
    for hunk in edits if after else ():
        old, new = _on(before, hunk.old_start, len(hunk.removed)), _on(after, hunk.new_start, len(hunk.added))
        for gone, came in zip(old, new, strict=True) if len(old) == len(new) else ():
            now = reach.routes.visited(came.target)
            for route in reach.routes.visited(gone.target) if now else ():
                if route not in now:
                    yield route, _Turn(file, owners().get(came.line, "").partition(".")[0], came)


def _on(redirects: list[_Redirect], start: int, count: int) -> list[_Redirect]:
    first, last = (bisect_left(redirects, line, key=attrgetter("line")) for line in (start, start + count))
    return redirects[first:last]


class _Check:
    def __init__(self, change: Change, reach: Reach) -> None:
        self._head = change.head
        self._reach = reach
        self._redirects = cache(lambda path: _redirects(change.head.text(path) or ""))
        self._owners = cache(lambda path: owners_by_line(path, change.head.text(path) or ""))

    def cause(self, test: TestFile, index: int, route: Route, turns: list[_Turn]) -> _Turn | None:
        lines = lines_of(self._head.text(test.path) or "")
        visit = test.visits[index]
        if not _is_expected(lines, visit):
            return None
        at = bisect_right(test.titles, visit.line, key=attrgetter("line"))
        start = test.titles[at - 1].line if at else 1
        # The page that the test opened last, perhaps in a hook, is the one that sends it on.
        earlier = (test.visits[each] for each in range(index - 1, -1, -1))
        opened = next((each for each in earlier if not _is_expected(lines, each)), None)
        pages = self._reach.routes.visited(opened.target) if opened else []
        called = set(re.findall(NAME, "\n".join(lines[start - 1 : visit.line]))) | {
            page.symbol for page in pages
        }
        roots = [file for page in pages for file in page.handlers[:1]] or list(self._reach.parts(test.path))
        # Python's views import one another's modules, so only the view's own file is a guide.
        files = spread(roots, self._reach.parts, 0 if test.path.endswith(".py") else -1)
        turn = next((turn for turn in turns if turn.file.path in files and self._runs(turn, called)), None)
        self._head.texts(files if turn else ())
        return turn if turn and not any(self._still_sends(path, route, called) for path in files) else None

    def _runs(self, turn: _Turn, called: set[str]) -> bool:
        file = turn.file
        return not file.path.endswith(".py") or turn.owner in definitions_run(
            file.path, file.new_text, called
        )

    def _still_sends(self, path: str, route: Route, called: set[str]) -> bool:
        lines = [
            each.line for each in self._redirects(path) if route in self._reach.routes.visited(each.target)
        ]
        if not lines or not path.endswith(".py"):
            return bool(lines)
        run = definitions_run(path, self._head.text(path) or "", called)
        return any(self._owners(path).get(line, "").partition(".")[0] in run for line in lines)


def _is_expected(lines: list[str], visit: Visit) -> bool:
    own = lines[visit.line - 1]
    before = lines[max(visit.line - LINES_OF_STATEMENT, 0) : visit.line - 1]
    opening = takewhile(lambda line: line.rstrip().endswith(("(", ",")), reversed(before))
    return bool(re.search(EXPECTS_ADDRESS, " ".join([*opening, own])) and not re.search(NOT_NEEDED, own))
