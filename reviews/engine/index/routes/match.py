"""Which routes serve a URL that a test visits, or a name that it reverses."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from reviews.engine.languages.routing.route import Route
from reviews.engine.languages.tree import fits

UNKNOWN = "*"
MAX_URL_PARTS = 50  # what follows counts as part of the last
# How closely a segment pins a URL down. Of two routes that match, the one that is closer first wins.
LITERAL, MIXED, TYPED, PARAMETER, REST = 5, 4, 3, 2, 1
PARAMETER_SPELLINGS = (
    r"\[\[?[^\[\]]*+\]\]?|<[^<>]*>|\{[^{}]*\}|:\w+(?:\([^()]*\))?[?*+]?|\*\w*|\((?:[^()]|\([^()]*\))*\)\??"
    r"|^\$\w*$"
)
SEGMENT = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]|\{[^{}]*\}|[^/])++"
CATCH_ALL = (
    r"\[\[?\.\.\..*|<path:.*|\{\w+(?::path|\.\.\.)\}|\{?/?\*\w*\}?|:\w+(?:[*+]|\{\.[*+]\})"
    r"|\((?:\?P<\w+>)?\.[*+]\)|\$"
)
OPTIONAL = r"\[\[.*|.*\?|[*$]|.*\*[)}]?|.*\.\.\.\}"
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
    text: str  # a literal's own text, a mixed one's with UNKNOWN for each parameter, or a regular expression
    optional: bool = False


def segments(path: str) -> list[str]:
    return re.findall(SEGMENT, path) if "(" in path or "{" in path else list(filter(None, path.split("/")))


def is_literal(segment: str) -> bool:
    return not re.search(PARAMETER_SPELLINGS, segment)


def takes_parameter(path: str) -> bool:
    """A locale does not count."""
    return not all(is_literal(part) or re.fullmatch(LOCALE_PARAMETER, part) for part in segments(path))


def path_pattern(path: str) -> str:
    """The path without its parameters' names: equal for routes that serve the same URLs."""
    return "/" + "/".join(re.sub(PARAMETER_SPELLINGS, UNKNOWN, part) for part in segments(path))


def sample_url(path: str) -> str:
    """A URL of this route, without a locale, whose parameters match no fixed word."""
    kept = [part for part in segments(path) if not re.fullmatch(LOCALE_PARAMETER, part)]
    return path_pattern("/".join(kept)).replace(UNKNOWN, "0")


class TrieNode:
    """The routes that begin with the same segments."""

    def __init__(self, takes_rest: bool) -> None:
        self.takes_rest = takes_rest
        self.routes: list[Route] = []
        self.words: dict[str, TrieNode] = {}
        self.patterns: dict[Segment, TrieNode] = {}

    def grow(self, text: str) -> "TrieNode":
        segment = _segment(text)
        below = TrieNode(self.takes_rest or segment.rank == REST)
        if segment.rank == LITERAL and not segment.optional:
            return self.words.setdefault(text, below)
        return self.patterns.setdefault(segment, below)

    def steps(self, parts: list[str]) -> "Iterator[tuple[TrieNode, tuple[int, ...]]]":
        """Each way on, with the ranks of the parts that it uses."""
        if parts and UNKNOWN in parts[0]:
            for word, below in self.words.items():
                if rank := _rank(_segment(word), parts[0]):
                    yield below, (rank,)
        elif parts and parts[0] in self.words:
            yield self.words[parts[0]], (LITERAL,)
        for segment, below in self.patterns.items():
            if segment.optional:
                yield below, ()
            if segment.rank == REST:
                yield from ((below, (REST,) * used) for used in range(1, len(parts) + 1))
            elif parts and (rank := _rank(segment, parts[0])):
                yield below, (rank,)


class RouteTable:
    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes = list(routes)
        self._visited: dict[str, list[Route]] = {}

    def visited(self, target: str) -> list[Route]:
        """The most specific routes for a URL or a name, whatever their method. "*" is an unknown part."""
        if target not in self._visited:
            self._visited[target] = self._by_name.get(target) or self._serving(_url_parts(target))
        return self._visited[target]

    def _serving(self, parts: list[str] | None) -> list[Route]:
        if parts is None:
            return []
        ends: list[tuple[tuple[int, ...], list[Route]]] = []
        best: dict[tuple[TrieNode, int], tuple[int, ...]] = {}
        pending: list[tuple[TrieNode, tuple[int, ...]]] = [(self._root, ())]  # with a rank for each part used
        for node, ranks in pending:
            if (node, len(ranks)) in best and best[node, len(ranks)] >= ranks:
                continue
            best[node, len(ranks)] = ranks
            if len(ranks) == len(parts) and node.routes:
                ends.append(((*ranks, not node.takes_rest), node.routes))
            pending += [(below, ranks + more) for below, more in node.steps(parts[len(ranks) :])]
        top = max((ranks for ranks, _ in ends), default=None)
        return list(dict.fromkeys(route for ranks, routes in ends if ranks == top for route in routes))

    @cached_property
    def _by_name(self) -> dict[str, list[Route]]:
        named: dict[str, list[Route]] = {}
        for route in self.routes:
            if route.name:
                named.setdefault(route.name, []).append(route)
        return named

    @cached_property
    def _root(self) -> TrieNode:
        root = TrieNode(takes_rest=False)
        for route in self.routes:
            for path in _spellings(route.path):
                reduce(TrieNode.grow, segments(path), root).routes.append(route)
        return root


def _spellings(path: str) -> list[str]:
    """Rails writes an optional part in parentheses: the path with all of them, and with none."""
    if "(" not in path or not re.search(OPTIONAL_GROUP, path):
        return [path]
    return [re.sub(OPTIONAL_GROUP, r"\1", path), re.sub(OPTIONAL_GROUP, "", path)]


def _url_parts(target: str) -> list[str] | None:
    """None for what is no URL, and for a URL of which nothing is known."""
    path = re.split(r"\?|#(?!/)", target.strip(), maxsplit=1)[0].replace("/#/", "/")
    path, origins = re.subn(r"^(?:(?:https?:)?//[^/]*|\*++(?=/))", "", path)
    if not origins and not path.startswith("/") and ("/" not in path or ":" in path):
        return None
    parts = [part for part in path.split("/", MAX_URL_PARTS) if part not in ("", ".")]
    return None if parts and not "".join(parts).strip(UNKNOWN) else parts


@lru_cache(maxsize=4096)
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
        return Segment(MIXED, UNKNOWN.join(fixed))
    converter = next((rule for sign, rule in CONVERTERS.items() if sign in text), "")
    return Segment(
        TYPED if converter else PARAMETER, converter, text.startswith(("[[", "{-$")) or text.endswith("?")
    )


def _rank(segment: Segment, part: str) -> int:
    if UNKNOWN not in part:
        if segment.rank == LITERAL:
            return LITERAL if part == segment.text else 0
        if segment.rank == MIXED:
            return MIXED if _fits(segment.text, part) else 0
        return segment.rank if not segment.text or re.fullmatch(segment.text, part) else 0
    # A computed part is far more often an id than one of the fixed words.
    if segment.rank == LITERAL:
        return 0 if not _fits(part, segment.text) else LITERAL if part.strip(UNKNOWN) else REST
    return PARAMETER


def _fits(partly_known: str, text: str) -> bool:
    return fits(partly_known.split(UNKNOWN), text)
