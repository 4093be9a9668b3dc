"""All links of one commit, kept in the cache and brought up to date for the next commit."""

import marshal
from collections.abc import Collection
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.linker import Linker, read_configs, scan_files
from reviews.engine.index.per_path import FILES_WORTH_SAVING
from reviews.engine.languages.javascript.configs import UNREADABLE, Config, is_config
from reviews.engine.languages.python.resolve import moves_roots, top_level_marks
from reviews.engine.languages.references import INDEXED, UNRESOLVED
from reviews.engine.languages.tree import ALL_CANDIDATES, marks_of, stems_of
from reviews.engine.paths import name_of
from reviews.engine.ports import FactStore

KIND = "links"


class Table(NamedTuple):
    files: dict[str, str]  # the tree that it describes
    configs: dict[str, Config]
    extended: dict[str, Config]
    imports: dict[str, tuple[str, ...]]
    importers: dict[str, dict[str, str]]  # each importer with its clauses
    marks: dict[str, str]  # each mark stands between line breaks
    holders: dict[str, set[str]]  # the files that hold each indexed mark
    exports: dict[str, str]
    unread: set[str]


def load_table(snapshot: Snapshot, store: FactStore) -> tuple[Table, Linker]:
    """A repository has one saved table. It may be of any commit: only what differs is linked again."""
    key = snapshot.repository.identity
    saved = store.get(KIND, [key]).get(key)
    old = Table(*marshal.loads(saved)) if saved else _empty({})
    files = snapshot.files
    changed = {path for path, blob in files.items() if old.files.get(path) != blob}
    moved = [path for path in changed if path not in old.files]
    if len(old.files) + len(moved) != len(files):
        moved += old.files.keys() - files.keys()
    changed.update(moved, old.unread)

    configs = _current_configs(old.configs, changed, snapshot, store)
    if saved and configs == old.configs and not _shifts_everything(old, changed, moved):
        table, stale = old._replace(files=files), changed | _misled_by(moved, old, files)
    else:
        table, stale = _empty(files)._replace(configs=configs), set(files)
    linker = Linker(snapshot, store, table.configs, table.extended)
    _link(table, stale, linker, snapshot, store)
    # The next run is likelier to be near this head than near its base.
    if not saved or (snapshot.is_head and len(stale) >= min(FILES_WORTH_SAVING, len(files))):
        store.put(KIND, {key: marshal.dumps(tuple(table))})
    return table, linker


def _empty(files: dict[str, str]) -> Table:
    return Table(files, {}, {}, {}, {}, {}, {}, {}, set())


def _current_configs(
    known: dict[str, Config], changed: set[str], snapshot: Snapshot, store: FactStore
) -> dict[str, Config]:
    stale = {path for path in changed if is_config(name_of(path)) and "node_modules/" not in path}
    stale.update(path for path, config in known.items() if UNREADABLE in config)
    kept = {path: config for path, config in known.items() if path not in stale}
    return kept | read_configs(snapshot, store, stale)


def _shifts_everything(old: Table, changed: set[str], moved: list[str]) -> bool:
    return (
        any(map(moves_roots, moved))
        or not changed.isdisjoint(old.extended)
        or any(UNREADABLE in config for config in old.extended.values())
    )


def _misled_by(moved: list[str], old: Table, files: dict[str, str]) -> set[str]:
    """Unchanged files whose links may differ now that these files came or went."""
    if not moved:
        return set()
    marks = {mark for path in moved for mark in marks_of(path)}
    marks.update(top_level_marks(moved, old.files, files))
    misled = {path for path, held in old.marks.items() if not marks.isdisjoint(held[1:-1].split("\n"))}
    for stem in {stem for path in moved for stem in stems_of(path)}:
        for ending in ALL_CANDIDATES:
            misled.update(old.importers.get((stem + ending).lstrip("/"), ()))
    return misled


def _link(table: Table, stale: Collection[str], linker: Linker, snapshot: Snapshot, store: FactStore) -> None:
    for path in stale:
        for target in table.imports.pop(path, ()):
            del table.importers[target][path]
        for mark in _indexed(table.marks.pop(path, "")):
            table.holders[mark].discard(path)
        table.exports.pop(path, None)
    table.unread.clear()
    for path, scan in scan_files(
        snapshot, store, sorted(path for path in stale if path in table.files)
    ).items():
        if scan is None:
            table.unread.add(path)
            continue
        links, marks = linker.link(path, scan)
        table.imports[path] = tuple(links)
        for target, clauses in links.items():
            table.importers.setdefault(target, {})[path] = clauses
        if marks:
            table.marks[path] = "\n" + "\n".join(dict.fromkeys(marks)) + "\n"
            for mark in _indexed(table.marks[path]):
                table.holders.setdefault(mark, set()).add(path)
        if scan[2]:
            table.exports[path] = scan[2]


def _indexed(held: str) -> list[str]:
    marks = [mark for mark in held.split("\n") if mark.startswith(INDEXED)]
    return [*marks, UNRESOLVED] if f"\n{UNRESOLVED}" in held else marks
