"""Which routes serve a URL that a test visits, or a name that it reverses."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from reviews.engine.impact.records import Route

UNKNOWN = "*"
# How closely a segment pins a URL down. Of two routes that match, the one that is closer first wins.
LITERAL, MIXED, TYPED, PARAMETER, REST = 5, 4, 3, 2, 1
PARAMETER_SPELLINGS = (
    r"\[\[?[^\]]*\]\]?|<[^<>]*>|\{[^{}]*\}|:\w+(?:\([^()]*\))?[?*+]?|\*\w*|\((?:[^()]|\([^()]*\))*\)\??"
)
SEGMENT = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|\{[^{}]*\}|[^/])+"
CATCH_ALL = (
    r"\[\[?\.\.\..*|<path:.*|\{\w+:path\}|\{?/?\*\w*\}?|:\w+(?:[*+]|\{\.[*+]\})|\((?:\?P<\w+>)?\.[*+]\)"
)
OPTIONAL = r"\[\[.*|.*\?|\*|.*\*[)}]?"
OPTIONAL_GROUP = r"\(((?:/|\.?:)[^()]*)\)"
LOCALE_PARAMETER = r"\W+(?:locale|lang|language|lng)\W*"
LOCALE = r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?"
CONVERTERS = {
    "<int:": r"\d+",
    ">\\d+)": r"\d+",
    ">[0-9]+)": r"\d+",
    "(\\d+)": r"\d+",
    "<uuid:": r"[0-9a-fA-F-]{36}",
    "<slug:": r"[-\w]+",
}


class Segment(NamedTuple):
    rank: int
    text: str  # a literal's own text; otherwise a regular expression
    optional: bool = False


def segments(path: str) -> list[str]:
    return re.findall(SEGMENT, path)


def is_literal(segment: str) -> bool:
    return not re.search(PARAMETER_SPELLINGS, segment)


def shape(path: str) -> str:
    """The path without its parameters' names: equal for routes that serve the same URLs."""
    return "/" + "/".join(re.sub(PARAMETER_SPELLINGS, UNKNOWN, part) for part in segments(path))


class RouteTable:
    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes = list(routes)
        self._visited: dict[str, list[Route]] = {}

    def visited(self, target: str) -> list[Route]:
        """The most specific routes for a URL or a name, whatever their method. "*" is an unknown part."""
        if target not in self._visited:
            self._visited[target] = self._named(target) or self._serving(_url_parts(target))
        return self._visited[target]

    def _named(self, name: str) -> list[Route]:
        if UNKNOWN in name and "/" not in name and name.strip("*:.-_"):
            return [
                route for known, routes in self._by_name.items() if _fits(name, known) for route in routes
            ]
        return self._by_name.get(name, [])

    def _serving(self, parts: list[str] | None) -> list[Route]:
        if parts is None:
            return []
        ranked = [
            (ranks, routes)
            for pattern, routes in self._candidates(parts)
            if (ranks := _match(pattern, parts)) is not None
        ]
        best = max((ranks for ranks, _ in ranked), default=None)
        return list(dict.fromkeys(route for ranks, routes in ranked if ranks == best for route in routes))

    def _candidates(self, parts: list[str]) -> list[tuple[tuple[Segment, ...], list[Route]]]:
        if parts and UNKNOWN in parts[0]:
            return [entry for entries in self._by_start.values() for entry in entries]
        return [*self._by_start.get(parts[0] if parts else "/", ()), *self._by_start.get("", ())]

    @cached_property
    def _by_name(self) -> dict[str, list[Route]]:
        named: dict[str, list[Route]] = {}
        for route in self.routes:
            if route.name:
                named.setdefault(route.name, []).append(route)
        return named

    @cached_property
    def _by_start(self) -> dict[str, list[tuple[tuple[Segment, ...], list[Route]]]]:
        """Patterns by their first segment, when that is a literal; the rest are under ""."""
        by_path: dict[str, list[Route]] = {}
        for route in self.routes:
            for path in _spellings(route.path):
                by_path.setdefault(path, []).append(route)
        read: dict[str, Segment] = {}
        table: dict[str, list[tuple[tuple[Segment, ...], list[Route]]]] = {}
        for path, routes in by_path.items():
            pattern = tuple(
                read.get(part) or read.setdefault(part, _segment(part)) for part in segments(path)
            )
            fixed = pattern and pattern[0].rank == LITERAL and not pattern[0].optional
            table.setdefault(pattern[0].text if fixed else "", []).append((pattern, routes))
        return table


def _spellings(path: str) -> list[str]:
    """Rails writes an optional part in parentheses: the path with all of them, and with none."""
    if "(" not in path or not re.search(OPTIONAL_GROUP, path):
        return [path]
    return [re.sub(OPTIONAL_GROUP, r"\1", path), re.sub(OPTIONAL_GROUP, "", path)]


def _url_parts(target: str) -> list[str] | None:
    """None for what is no URL, and for a URL of which nothing is known."""
    path = re.split(r"\?|#(?!/)", target.strip(), maxsplit=1)[0].replace("/#/", "/")
    path, origins = re.subn(r"^(?:(?:https?:)?//[^/]*|\*+(?=/))", "", path)
    if not origins and not path.startswith("/") and ("/" not in path or ":" in path):
        return None
    parts = [part for part in path.split("/") if part not in ("", ".")]
    return None if parts and not "".join(parts).strip(UNKNOWN) else parts


def _segment(text: str) -> Segment:
    if is_literal(text):
        return Segment(LITERAL, text.removesuffix("?"), text.endswith("?"))
    if re.fullmatch(CATCH_ALL, text):
        return Segment(REST, "", bool(re.fullmatch(OPTIONAL, text)))
    if re.fullmatch(LOCALE_PARAMETER, text):
        # Middleware usually adds the locale, so tests leave it out.
        return Segment(TYPED, LOCALE, True)
    fixed = re.split(PARAMETER_SPELLINGS, text)
    if any(fixed):
        return Segment(MIXED, ".*".join(map(re.escape, fixed)))
    converter = next((rule for sign, rule in CONVERTERS.items() if sign in text), "")
    return Segment(TYPED if converter else PARAMETER, converter, text.startswith("[[") or text.endswith("?"))


def _match(pattern: tuple[Segment, ...], parts: list[str]) -> tuple[int, ...] | None:
    """A rank for each part of the URL, then one for how it ends; None when the pattern does not fit."""
    reached: dict[int, tuple[int, ...]] = {0: ()}  # parts used so far, and the best ranks that use them
    for segment in pattern:
        after = dict(reached) if segment.optional else {}
        for used, ranks in reached.items():
            if segment.rank == REST:
                steps = [(end, (REST,) * (end - used)) for end in range(used + 1, len(parts) + 1)]
            else:
                rank = _rank(segment, parts[used]) if used < len(parts) else 0
                steps = [(used + 1, (rank,))] if rank else []
            for end, more in steps:
                after[end] = max(after.get(end, ()), ranks + more)
        if not after:
            return None
        reached = after
    if len(parts) not in reached:
        return None
    return (*reached[len(parts)], all(segment.rank != REST for segment in pattern))


def _rank(segment: Segment, part: str) -> int:
    if UNKNOWN not in part:
        if segment.rank == LITERAL:
            return LITERAL if part == segment.text else 0
        return segment.rank if not segment.text or re.fullmatch(segment.text, part) else 0
    # A computed part is far more often an id than one of the fixed words.
    if segment.rank == LITERAL:
        return 0 if not _fits(part, segment.text) else LITERAL if part.strip(UNKNOWN) else REST
    return PARAMETER


def _fits(partly_known: str, text: str) -> bool:
    first, *middle, last = partly_known.split(UNKNOWN)
    return text.startswith(first) and text[len(first) :].endswith(last) and all(m in text for m in middle)
