"""Which file depends on which, in one commit: by imports, and by the strings that name a file."""

from functools import cached_property

from reviews.engine.change import ChangedPath, Snapshot
from reviews.engine.index.linker import Linker, linking_language
from reviews.engine.index.table import LinkTable, load_table
from reviews.engine.languages.references import MESSAGE, PACKAGE, UNRESOLVED
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.resolver import UNREADABLE
from reviews.engine.paths import folder_of
from reviews.engine.ports import FactStore


class Graph:
    def __init__(self, snapshot: Snapshot, store: FactStore) -> None:
        self._snapshot = snapshot
        self._store = store

    @cached_property
    def _loaded(self) -> tuple[LinkTable, Linker]:
        return load_table(self._snapshot, self._store)

    @cached_property
    def _table(self) -> LinkTable:
        return self._loaded[0]

    def module_files(self, path: str, specifier: str) -> list[str]:
        """The files of exactly the module that `path` calls by this name. A package may have several."""
        return self._loaded[1].resolvers[linking_language(path)].module_files(folder_of(path), specifier)

    def resolve(self, path: str, specifier: str) -> str | None:
        return next(iter(self.module_files(path, specifier)), None)

    def implied_users(self, changed: ChangedPath) -> list[str]:
        """The files that a framework or a tool ties to this one, though no import shows it."""
        resolvers = self._loaded[1].resolvers.values()
        return [path for resolver in resolvers for path in resolver.implied_users(changed, self)]

    def imports(self, path: str) -> list[str]:
        return sorted(target for target in self._table.imports.get(path, ()) if target != path)

    def importers(self, path: str) -> list[str]:
        return sorted(importer for importer in self.clauses(path) if importer != path)

    def outside_importers(self, path: str) -> list[str]:
        """Without the files that only share its module."""
        own = folder_of(path) if language_or_plain(path).shares_folder else None
        return [importer for importer in self.importers(path) if folder_of(importer) != own]

    def clauses(self, path: str) -> dict[str, str]:
        """Each importer of `path`, with the text of what it takes. `read_clauses` reads that text."""
        return self._table.importers.get(path, {})

    def users_of(self, package: str) -> list[str]:
        """The files that import a third-party package, or a part of it."""
        return self.marked(PACKAGE + package)

    def marked(self, mark: str) -> list[str]:
        """The files that hold a mark of one of the INDEXED kinds, or any UNRESOLVED one."""
        return sorted(self._table.holders.get(mark, ()))

    @cached_property
    def messages(self) -> dict[str, list[tuple[str, str]]]:
        """Each file that shows a message, and its dotted key, by that key's last part."""
        messages: dict[str, list[tuple[str, str]]] = {}
        for path in sorted(path for path, held in self._table.marks.items() if MESSAGE in held):
            for key in self.marks(path, MESSAGE):
                dotted = key.replace(":", ".")
                messages.setdefault(dotted.rpartition(".")[2], []).append((path, dotted))
        return messages

    def marks(self, path: str, prefix: str) -> list[str]:
        held = self._table.marks.get(path, "").split("\n")
        return [mark.removeprefix(prefix) for mark in held if mark.startswith(prefix)]

    @cached_property
    def unresolved(self) -> dict[str, list[str]]:
        """Files that import something of the repository's own that is not there, with the specifiers."""
        return {path: self.marks(path, UNRESOLVED) for path in self.marked(UNRESOLVED)}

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
