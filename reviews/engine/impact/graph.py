"""Which file depends on which, in one commit: by imports, and by the strings that name a file."""

import re
from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.impact.links.linker import Linker
from reviews.engine.impact.links.references import PACKAGE, UNRESOLVED, Use, read_clauses
from reviews.engine.impact.links.script_configs import UNREADABLE
from reviews.engine.impact.links.table import Table, load_table
from reviews.engine.ports import FactStore


class Graph:
    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self._snapshot = snapshot
        self._store = store

    @cached_property
    def _loaded(self) -> tuple[Table, Linker]:
        return load_table(self._snapshot, self._store)

    @cached_property
    def _table(self) -> Table:
        return self._loaded[0]

    def resolve(self, path: str, specifier: str) -> str | None:
        """The file that a script's specifier, or exactly this Python module name, means in `path`."""
        return self._loaded[1].resolve(path, specifier)

    def imports(self, path: str) -> list[str]:
        return sorted(target for target in self._table.imports.get(path, ()) if target != path)

    def importers(self, path: str) -> list[str]:
        return sorted(importer for importer in self.clauses(path) if importer != path)

    def clauses(self, path: str) -> dict[str, str]:
        """Each importer of `path`, with the text of what it takes. `use` reads that text."""
        return self._table.importers.get(path, {})

    def use(self, importer: str, path: str) -> Use:
        return read_clauses(self._table.importers[path][importer])

    def exported_names(self, path: str) -> set[str]:
        """The names that a script exports itself, and perhaps a few more. Empty when they are unknown."""
        return set(re.findall(r"[\w$]+|\*", self._table.exports.get(path, "")))

    def users_of(self, package: str) -> list[str]:
        """The files that import a third-party package, or a part of it."""
        return self.marked(PACKAGE + package)

    def marked(self, mark: str) -> list[str]:
        return self.with_mark_like(f"\n{mark}\n")

    def with_mark_like(self, text: str) -> list[str]:
        held, found = self._all_marks, []
        at = held.find(text)
        while at >= 0:
            start = held.rindex("\0\0", 0, at) + 2
            found.append(held[start : held.index("\0", start)])
            at = held.find(text, held.index("\0\0", at))
        return sorted(found)

    @cached_property
    def _all_marks(self) -> str:
        """One text, since one search through it is many times quicker than one for each file."""
        return "\0\0".join(["", *map("\0".join, self._table.marks.items()), ""])

    def marks(self, path: str, prefix: str) -> list[str]:
        held = self._table.marks.get(path, "").split("\n")
        return [mark.removeprefix(prefix) for mark in held if mark.startswith(prefix)]

    @cached_property
    def unresolved(self) -> dict[str, list[str]]:
        """Files that import something of the repository's own that is not there, with the specifiers."""
        return {path: self.marks(path, UNRESOLVED) for path in self.with_mark_like(f"\n{UNRESOLVED}")}

    @property
    def unread(self) -> list[str]:
        """Source files that are too large, or missing from this copy of the repository."""
        return sorted(self._table.unread)

    @property
    def unreadable_configs(self) -> list[str]:
        return sorted(path for path, config in self._table.configs.items() if UNREADABLE in config)


def build_graph(snapshot: Snapshot, store: FactStore) -> Graph:
    """One graph for each snapshot. Its links are loaded when first asked for."""
    return snapshot.once("graph", lambda: Graph(snapshot, store))
