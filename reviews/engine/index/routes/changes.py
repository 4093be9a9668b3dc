"""How the routes of the head differ from those of the base."""

import re
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Literal, NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.routes.match import RouteTable, path_pattern, sample_url
from reviews.engine.index.symbols.anchors import anchor
from reviews.engine.languages.routing.route import Route
from reviews.engine.scope.records import ChangeScope

REDIRECT_FILE = (
    r"(?:^|/)(?:next\.config\.\w+|vercel\.json|netlify\.toml|_redirects|redirects\.(?:[cm]?[jt]s|json))$"
)
REDIRECT_SOURCE = (
    r"""\b(?:source|from)["']?\s*[:=]\s*["'`](/[^"'`]{0,1000})["'`][^{}\[]{0,500}?\b(?:destination|to)\b"""
    r"|(?m:^(/\S{0,1000})[ \t]+(?:/|https?:))"
)
WORD = r"[\w-]+"


class RouteChange(NamedTuple):
    kind: Literal["added", "removed", "moved", "renamed"]  # moved: another path; renamed: only another name
    old: Route | None
    new: Route | None
    file: str  # a changed file
    line: int  # citable; 0 when the file is gone or was only renamed
    redirected: bool = False  # a redirect or a rewrite still answers at the old path


def compare_routes(
    before: list[Route], after: list[Route], scope: ChangeScope, head: Snapshot
) -> list[RouteChange]:
    if before == after:
        return []
    gone, came = _lacking(before, after), _lacking(after, before)
    place = ChangeLocator(scope).of
    names = {route.name for route in after}
    by_address = {_address(route): route for route in after}
    changes = [
        RouteChange("renamed", old, new, *place(old, new))
        for old in before
        if old.name and old.name not in names and (new := by_address.get(_address(old)))
    ]
    moves = _pair(gone, came, scope)
    redirects = _redirects(head) if gone else RouteTable(())
    for old in gone:
        new = moves.get(old)
        kept = bool(redirects.visited(sample_url(old.path)))
        changes.append(RouteChange("moved" if new else "removed", old, new, *place(old, new), kept))
    moved = set(moves.values())
    changes += [RouteChange("added", None, new, *place(None, new)) for new in came if new not in moved]
    return [change for change in changes if change.file]


def _address(route: Route) -> tuple[str, str]:
    return route.method, path_pattern(route.path)


def _lacking(routes: list[Route], others: list[Route]) -> list[Route]:
    known = set(map(_address, others))
    return [route for route in routes if known.isdisjoint({_address(route), ("", path_pattern(route.path))})]


def _pair(gone: list[Route], came: list[Route], scope: ChangeScope) -> dict[Route, Route]:
    """A route has moved when exactly one new route shares its name, its handler or its declaration."""
    renames = {file.old_path: file.path for file in scope.files}

    def now(path: str) -> str:
        return renames.get(path, path)

    match_keys: list[Callable[[Route], Hashable]] = [
        lambda route: route.name and (route.name, route.method),
        lambda route: (route.method, route.symbol, *map(now, route.handlers[:1])),
        lambda route: (route.method, now(route.file), route.line),
    ]
    moves: dict[Route, Route] = {}
    for match_key in match_keys:
        taken = set(moves.values())
        alike: dict[Hashable, tuple[list[Route], list[Route]]] = {}
        for side, routes in enumerate((gone, came)):
            for route in routes:
                if route not in moves and route not in taken and (key := match_key(route)):
                    alike.setdefault(key, ([], []))[side].append(route)
        moves |= {olds[0]: news[0] for olds, news in alike.values() if len(olds) == len(news) == 1}
    return moves


def _redirects(head: Snapshot) -> RouteTable:
    hints = ("config.", ".json", ".toml", "redirects")
    paths = [p for p in head.files if any(h in p for h in hints) and re.search(REDIRECT_FILE, p)]
    return RouteTable(
        Route(source, "", path, 0, ())
        for path, text in head.texts(paths).items()
        for found in re.finditer(REDIRECT_SOURCE, text)
        # A rule for every URL sets headers or a host; it says nothing of one page.
        if path_pattern(source := found[1] or found[2]).strip("/*")
    )


class ChangeLocator:
    """The changed line behind a route's change: its declaration, or else a prefix that stands above it."""

    def __init__(self, scope: ChangeScope) -> None:
        self._scope = scope
        self._by_old_path = {file.old_path: file for file in reversed(scope.files)}

    def of(self, old: Route | None, new: Route | None) -> tuple[str, int]:
        file = self._scope.by_path.get(new.file) if new else None
        if new and file and new.line in file.changed:
            return file.path, new.line
        before = self._by_old_path.get(old.file) if old else None
        if old and before:
            for hunk in before.hunks:
                if hunk.old_start <= old.line < hunk.old_start + len(hunk.removed):
                    return before.path, anchor(hunk, old.line)
        declaring = file or before
        if declaring and declaring.status != "modified":
            return declaring.path, min(declaring.citable, default=0)
        was, now = (set(re.findall(WORD, f"{r.path} {r.name}" if r else "")) for r in (old, new))
        above = [path for route in (old, new) if route for path in (route.file, *route.mounts)]
        # A prefix may be a constant of any other file.
        for path in (*above, ""):
            if found := [self._words[path, word] for word in was ^ now if (path, word) in self._words]:
                return min(found)
        first = declaring or next(filter(None, map(self._scope.by_path.get, above)), None)
        return (first.path, min(first.citable, default=0)) if first else ("", 0)

    @cached_property
    def _words(self) -> dict[tuple[str, str], tuple[str, int]]:
        """Where a word first stands on a changed line of each file, and under "" of any file."""
        words: dict[tuple[str, str], tuple[str, int]] = {}
        for file in (file for file in self._scope.behavioural_files if file.file_class != "test"):
            for hunk in file.hunks:
                for step, text in (*enumerate(hunk.added), *enumerate(hunk.removed)):
                    place = file.path, anchor(hunk, hunk.old_start + step)
                    for word in re.findall(WORD, text):
                        words.setdefault((file.path, word), place)
                        words.setdefault(("", word), place)
        return words
