"""How the routes of the head differ from those of the base."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.routes.match import RouteTable, path_pattern, sample_url
from reviews.engine.languages.routing.route import Route
from reviews.engine.scope.records import ChangeScope, FileScope

REDIRECT_FILE = (
    r"(?:^|/)(?:next\.config\.\w+|vercel\.json|netlify\.toml|_redirects|redirects\.(?:[cm]?[jt]s|json))$"
)
REDIRECT_SOURCE = (
    r"""\b(?:source|from)["']?\s*[:=]\s*["'`](/[^"'`]{0,1000})["'`][^{}\[]{0,500}?\b(?:destination|to)\b"""
    r"|(?m:^(/\S{0,1000})[ \t]+(?:/|https?:))"
)
DECLARES_ROUTES = r"""(?i)\brout|express|fastify|hono|koa|flask|fastapi|quart|\(\s*['"`](?:[A-Z]+ )?/"""
WORD = r"[\w-]+"

Words = dict[str, tuple[int, str, int]]  # where each first stands: its order, file and line


class RouteChange(NamedTuple):
    kind: Literal["added", "removed", "moved", "renamed"]  # moved: another path; renamed: only another name
    old: Route | None
    new: Route | None
    file: str  # a changed file
    line: int  # citable; 0 when the file is gone or was only renamed
    redirected: bool = False  # a redirect or a rewrite still answers at the old path


def routes_may_differ(scope: ChangeScope, routes: list[Route], sources: set[str]) -> bool:
    """False spares finding the base's routes, which most changes leave alone."""
    declaring = sources.union(path for route in routes for path in (route.file, *route.handlers[1:]))
    return any(
        file.status in ("removed", "renamed")
        or file.path in (declaring if file.status == "added" else sources)
        or any(re.search(DECLARES_ROUTES, line) for hunk in file.hunks for line in hunk.removed)
        for file in scope.files
        if file.file_class not in ("docs", "lockfile", "binary") or file.status != "modified"
    )


def compare_routes(
    before: list[Route], after: list[Route], scope: ChangeScope, head: Snapshot
) -> list[RouteChange]:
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
    same = {(route.method, route.path) for route in others}
    doubtful = [route for route in routes if (route.method, route.path) not in same]
    known = set(map(_address, others)) if doubtful else set()
    return [
        route for route in doubtful if known.isdisjoint({_address(route), ("", path_pattern(route.path))})
    ]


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
        self._words: dict[str, Words] = {}

    def of(self, old: Route | None, new: Route | None) -> tuple[str, int]:
        file = self._scope.by_path.get(new.file) if new else None
        if new and file and new.line in file.changed:
            return file.path, new.line
        before = self._by_old_path.get(old.file) if old else None
        if old and before:
            for hunk in before.hunks:
                if hunk.old_start <= old.line < hunk.old_start + len(hunk.removed):
                    return before.path, hunk.anchors[min(old.line - hunk.old_start, len(hunk.anchors) - 1)]
        declaring = file or before
        if declaring and declaring.status != "modified":
            return declaring.path, min(declaring.citable, default=0)
        return self._of_prefix(old, new, declaring)

    def _of_prefix(
        self, old: Route | None, new: Route | None, declaring: FileScope | None
    ) -> tuple[str, int]:
        was, now = (set(re.findall(WORD, f"{r.path} {r.name}" if r else "")) for r in (old, new))
        above = dict.fromkeys(path for route in (old, new) if route for path in (route.file, *route.mounts))
        files = [self._scope.by_path[path] for path in above if path in self._scope.by_path]
        for file in [*files, None]:
            words = self._words_of(file) if file else self._all_words
            if found := [words[word] for word in was ^ now if word in words]:
                return min(found)[1:]
        first = declaring or next(iter(files), None)
        return (first.path, min(first.citable, default=0)) if first else ("", 0)

    def _words_of(self, file: FileScope) -> Words:
        if file.path not in self._words:
            self._words[file.path] = _edited_words([file])
        return self._words[file.path]

    @cached_property
    def _all_words(self) -> Words:
        return _edited_words(file for file in self._scope.behavioural_files if file.file_class != "test")


def _edited_words(files: Iterable[FileScope]) -> Words:
    lines = (
        (file.path, hunk.anchors[min(index, len(hunk.anchors) - 1)], text)
        for file in files
        for hunk in file.hunks
        for side in (hunk.added, hunk.removed)
        for index, text in enumerate(side)
    )
    words: Words = {}
    for order, (path, line, text) in enumerate(lines):
        for word in re.findall(WORD, text):
            words.setdefault(word, (order, path, line))
    return words
