"""The walk from changed files up to everything that needs them."""

from collections import deque
from collections.abc import Callable, Container, Iterable

from reviews.engine.index.graph import Graph
from reviews.engine.index.linker import is_template
from reviews.engine.languages.references import NAMED, read_clauses

EVERY_NAME = frozenset("*")


def chain_to(path: str, files: dict[str, str]) -> tuple[str, ...]:
    """From a changed file to `path`, given each file with the one it was reached from."""
    chain = [path]
    while step := files[chain[-1]]:
        chain.append(step)
    return tuple(reversed(chain))


def is_page_asset(path: str, user: str) -> bool:
    """A script, style or image that a template links. Only a browser loads it; a test client does not."""
    return is_template(user) and not path.endswith(".py") and not is_template(path)


class Walk:
    """Breadth first, so each chain is a shortest one.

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


def through_helpers(test_code: Iterable[str], graph: Graph) -> list[tuple[str, ...]]:
    """A chain for each of these files and for all that use them, from the helper to its user."""
    users = Walk(graph)
    for path in test_code:
        users.add(path)
    users.finish()
    return [users.chain(path) for path in users.files]
