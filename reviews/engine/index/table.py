"""All links of one commit, kept in the cache and brought up to date for the next commit."""

import marshal
from collections.abc import Collection
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.linker import RESOLVERS, Linker, read_configs, scan_files
from reviews.engine.index.per_path import is_worth_saving
from reviews.engine.languages.references import INDEXED, UNRESOLVED
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.resolver import UNREADABLE, Config
from reviews.engine.languages.tree import marks_of, stems_of
from reviews.engine.limits import MAX_PACKAGE_LINKS
from reviews.engine.ports import FactStore

KIND = "links"
CANDIDATES = {"", *(ending for resolver in RESOLVERS.values() for ending in resolver.candidates)}


class LinkTable(NamedTuple):
    files: dict[str, str]  # the tree that it describes
    configs: dict[str, Config]
    extended: dict[str, Config]
    imports: dict[str, tuple[str, ...]]
    importers: dict[str, dict[str, str]]  # each importer with its clauses
    marks: dict[str, str]  # each mark stands between line breaks
    holders: dict[str, set[str]]  # the files that hold each indexed mark
    unread: set[str]


def load_table(snapshot: Snapshot, store: FactStore) -> tuple[LinkTable, Linker]:
    """A repository has one saved table. It may be of any commit: only what differs is linked again."""
    key = snapshot.repository.identity
    saved = store.get(KIND, [key]).get(key)
    old = LinkTable(*marshal.loads(saved)) if saved else _empty({})
    files = snapshot.files
    changed = {path for path, blob in files.items() if old.files.get(path) != blob}
    moved = [path for path in changed if path not in old.files]
    if len(old.files) + len(moved) != len(files):
        moved += old.files.keys() - files.keys()
    changed.update(moved, old.unread)

    configs = _current_configs(old.configs, changed, snapshot, store)
    is_current = saved and configs == old.configs and not _has_stale_extended(old, changed)
    if is_current and (relinked := _stale_after_moves(moved, old, files)) is not None:
        table, stale = old._replace(files=files), changed | relinked
    else:
        table, stale = _empty(files)._replace(configs=configs), set(files)
    linker = Linker(snapshot, store, table.configs, table.extended)
    _link(table, stale, linker, snapshot, store)
    if is_worth_saving(snapshot, bool(saved), len(stale)):
        store.put(KIND, {key: marshal.dumps(tuple(table))})
    return table, linker


def _empty(files: dict[str, str]) -> LinkTable:
    return LinkTable(files, {}, {}, {}, {}, {}, {}, set())


def _current_configs(
    known: dict[str, Config], changed: set[str], snapshot: Snapshot, store: FactStore
) -> dict[str, Config]:
    stale = {path for path in changed if "node_modules/" not in path}
    stale.update(path for path, config in known.items() if UNREADABLE in config)
    kept = {path: config for path, config in known.items() if path not in stale}
    return kept | read_configs(snapshot, store, stale)


def _has_stale_extended(old: LinkTable, changed: set[str]) -> bool:
    return any(path in changed or UNREADABLE in config for path, config in old.extended.items())


def _stale_after_moves(moved: list[str], old: LinkTable, files: dict[str, str]) -> set[str] | None:
    """Unchanged files whose links may differ now that these files came or went. None if any may."""
    if not moved:
        return set()
    stems = {stem for path in moved for stem in stems_of(path, CANDIDATES)}
    marks = stems.union(*map(marks_of, moved))
    for resolver in RESOLVERS.values():
        if (own := resolver.stale_marks(moved, old.files, files)) is None:
            return None
        marks.update(own)
    relinked = {path for path, held in old.marks.items() if not marks.isdisjoint(held[1:-1].split("\n"))}
    rivals = ((stem + ending).lstrip("/") for stem in stems for ending in CANDIDATES)
    return relinked.union(*(old.importers.get(rival, ()) for rival in rivals))


def _link(
    table: LinkTable, stale: Collection[str], linker: Linker, snapshot: Snapshot, store: FactStore
) -> None:
    for path in stale:
        for target in table.imports.pop(path, ()):
            del table.importers[target][path]
        for mark in _indexed(table.marks.pop(path, "")):
            table.holders[mark].discard(path)
    table.unread.clear()
    size = sum(map(len, table.imports.values()))
    for path, scan in scan_files(snapshot, store, sorted(stale)).items():
        # A package of n files has n² links. That is no fault of the repository, so it is not refused.
        if scan is None or (size >= MAX_PACKAGE_LINKS and language_or_plain(path).shares_folder):
            table.unread.add(path)
            continue
        links, marks = linker.link(path, scan)
        table.imports[path] = tuple(links)
        size += len(links)
        for target, clauses in links.items():
            table.importers.setdefault(target, {})[path] = clauses
        if marks:
            table.marks[path] = "\n" + "\n".join(dict.fromkeys(marks)) + "\n"
            for mark in _indexed(table.marks[path]):
                table.holders.setdefault(mark, set()).add(path)


def _indexed(held: str) -> list[str]:
    marks = [mark for mark in held.split("\n") if mark.startswith(INDEXED)]
    return [*marks, UNRESOLVED] if f"\n{UNRESOLVED}" in held else marks
