"""The files, routes and tests that a change reaches."""

import re
from collections.abc import Iterable

from reviews.engine.change import Change
from reviews.engine.impact.graph import build_graph
from reviews.engine.impact.records import Affected, SelectedTest
from reviews.engine.ports import FactStore


def chain_to(path: str, files: dict[str, str]) -> tuple[str, ...]:
    """From a changed file to `path`, given `Affected.files`."""
    chain = [path]
    while step := files[chain[-1]]:
        chain.append(step)
    return tuple(reversed(chain))


def find_affected(
    change: Change, store: FactStore, areas: Iterable[object] = (), ignore: Iterable[str] = ()
) -> Affected:
    graph = build_graph(change.head, store)
    files = {changed.path: "" for changed in change.paths}
    pending = list(files)
    for path in pending:
        for importer in graph.importers(path):
            if importer not in files:
                files[importer] = path
                pending.append(importer)
    specs = [path for path in files if re.search(r"\.(test|spec|cy)\.\w+$|(^|/)test_\w+\.py$", path)]
    tests = tuple(SelectedTest(path, chain_to(path, files), 0.75, "imports it") for path in specs)
    return Affected(tests, (), files, (), ())
