"""The walk from changed files up to everything that needs them."""

from collections import deque
from collections.abc import Callable

from reviews.engine.impact.graph import Graph
from reviews.engine.impact.links.references import read_clauses

EVERY_NAME = frozenset("*")


def chain_to(path: str, files: dict[str, str]) -> tuple[str, ...]:
    """From a changed file to `path`, given each file with the one it was reached from."""
    chain = [path]
    while step := files[chain[-1]]:
        chain.append(step)
    return tuple(reversed(chain))


class Walk:
    """Breadth first, so each chain is a shortest one.

    A file that only passes names on is reached in those names alone, and leads only to the files that take
    one of them. An import of types leads nowhere, since it is gone when the code runs.
    """

    def __init__(self, graph: Graph, exported_names: Callable[[str], set[str]] | None = None) -> None:
        self.files: dict[str, str] = {}
        self._graph = graph
        self._exported_names = exported_names or graph.exported_names
        self._names: dict[str, frozenset[str]] = {}
        self._pending: deque[str] = deque()

    def add(self, path: str, source: str = "", names: frozenset[str] = EVERY_NAME) -> None:
        known = self._names.get(path, frozenset())
        if known != EVERY_NAME and not names <= known:
            self.files.setdefault(path, source)
            self._names[path] = EVERY_NAME if "*" in names else known | names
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
                if names == EVERY_NAME and "type" not in clauses and "export " not in clauses:
                    self.add(importer, path)
                else:
                    self.add(importer, path, self._names_reached(path, names, clauses))

    def chain(self, path: str) -> tuple[str, ...]:
        return chain_to(path, self.files)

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
