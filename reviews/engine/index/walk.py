"""Walks over the graph. Each gives every file that it reaches, with the file that it came from."""

from collections.abc import Callable, Container, Iterable

from reviews.engine.index.classes import is_template
from reviews.engine.index.graph import Graph
from reviews.engine.languages.references import NAMED, read_clauses
from reviews.engine.languages.registry import language_or_plain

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
    return is_template(user) and not language_or_plain(path).loads_by_name and not is_template(path)


def dependents(graph: Graph, starts: Iterable[str], stop_at: Container[str] = ()) -> dict[str, str]:
    """These files and all that need them at run time. An import of types is gone when the code runs."""

    def users(path: str) -> list[str]:
        if path in stop_at:
            return []
        return sorted(
            importer
            for importer, clauses in graph.clauses(path).items()
            if not (clauses.startswith(NAMED) and is_page_asset(path, importer))
            and ("type" not in clauses or any(read_clauses(clauses)))
        )

    return breadth_first(starts, users)
