"""Walks over the graph. Each gives every file that it reaches, with the file that it came from."""

from collections import deque
from collections.abc import Callable, Container, Iterable

from reviews.engine.index.classes import is_server_code, is_template
from reviews.engine.index.graph import Graph
from reviews.engine.languages.references import NAMED, read_clauses

EVERY_NAME = frozenset("*")
Neighbours = Callable[[str], Iterable[str]]


def breadth_first(starts: Iterable[str], neighbours: Neighbours, max_depth: int = -1) -> dict[str, str]:
    """Nearest first. A start comes from "". With no `max_depth`, it goes as far as `neighbours` leads."""
    sources = dict.fromkeys(starts, "")
    level, depth = list(sources), 0
    while level and depth != max_depth:
        paths, level, depth = level, [], depth + 1
        for path in paths:
            for neighbour in neighbours(path):
                if neighbour not in sources:
                    sources[neighbour] = path
                    level.append(neighbour)
    return sources


def distances(starts: Iterable[str], neighbours: Neighbours, max_depth: int = -1) -> dict[str, int]:
    """The same files, each with its number of steps from a start."""
    steps: dict[str, int] = {}
    for path, source in breadth_first(starts, neighbours, max_depth).items():
        steps[path] = steps[source] + 1 if source else 0
    return steps


def chain_to(path: str, files: dict[str, str]) -> tuple[str, ...]:
    """From a changed file to `path`, given each file with the one it was reached from."""
    chain = [path]
    while step := files[chain[-1]]:
        chain.append(step)
    return tuple(reversed(chain))


def is_page_asset(path: str, user: str) -> bool:
    """A script, style or image that a template links. Only a browser loads it; a test client does not."""
    return is_template(user) and not is_server_code(path) and not is_template(path)


class Walk:
    """From changed files up to all that need them at run time. Each chain is a shortest one.

    A file that only passes names on is reached in those names alone, and leads only to the files that take
    one of them. An import of types leads nowhere, since it is gone when the code runs.
    """

    def __init__(
        self,
        graph: Graph,
        exported_names: Callable[[str], set[str]] | None = None,
        stop_at: Container[str] = (),
    ) -> None:
        self._stop_at = stop_at
        self.files: dict[str, str] = {}
        self.starts: dict[str, str] = {}  # what was added from outside, with its cause
        self.pages: dict[str, str] = {}  # templates that link a reached asset, where this walk stops
        self._graph = graph
        self._exported_names = exported_names or graph.exported_names
        self._names: dict[str, frozenset[str]] = {}
        self._pending: deque[str] = deque()

    def add(self, path: str, source: str = "") -> None:
        self.starts[path] = source or self.starts.get(path, "")
        self._reach(path, source)

    def _reach(self, path: str, source: str, names: frozenset[str] = EVERY_NAME) -> None:
        known = self._names.get(path, frozenset())
        if known != EVERY_NAME and not names <= known:
            self.files.setdefault(path, source)
            self._names[path] = EVERY_NAME if "*" in names else known | names
            if path not in self._stop_at:
                self._pending.append(path)

    def add_without_importers(self, path: str) -> None:
        self.files.setdefault(path, "")

    def finish(self) -> None:
        while self._pending:
            path = self._pending.popleft()
            names = self._names[path]
            for importer, clauses in sorted(self._graph.clauses(path).items()):
                if self._names.get(importer) == EVERY_NAME:
                    continue
                if clauses.startswith(NAMED) and is_page_asset(path, importer):
                    self.pages.setdefault(importer, path)
                elif names == EVERY_NAME and "type" not in clauses and "export " not in clauses:
                    self._reach(importer, path)
                else:
                    self._reach(importer, path, self._names_reached(path, names, clauses))

    def _names_reached(self, path: str, names: frozenset[str], clauses: str) -> frozenset[str]:
        use = read_clauses(clauses)
        is_whole = names == EVERY_NAME
        if use.names and (is_whole or "*" in use.names or use.names & names):
            return EVERY_NAME
        reached: set[str] = set()
        for there, here in use.passed_on:
            if here == "*":
                reached |= (self._exported_names(path) or names) if is_whole else names
            elif is_whole or there == "*" or there in names:
                reached.add(here)
        return frozenset(reached)


def dependents(graph: Graph, starts: dict[str, str], stop_at: Container[str] = ()) -> dict[str, str]:
    """These files and all that need them at run time. Each start comes with its cause, or ""."""
    walk = Walk(graph, stop_at=stop_at)
    for path, source in starts.items():
        walk.add(path, source)
    walk.finish()
    return walk.files
