"""Keeps a map for each suite of a repository: which tests execute which lines, and what they read.

A set of tests is a number, whose bit n stands for the map's test n. `affected` imports this, so it is light.
"""

import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from localdost.base.paths import home
from reviews.engine.paths import all_folders

FORMAT = 2
ENDING = ".sqlite3"
MAX_IDLE_SECONDS = 30 * 86_400
MAX_REPOSITORIES = 200
OUTSIDE = 1  # test 0 stands for what ran outside any test, such as imports
DAMAGE = (sqlite3.Error, zlib.error, EOFError, ValueError, TypeError)


class Summary(NamedTuple):
    repository: str
    suite: str
    settings: str  # the suite's, which a newer map must not differ in to be spared
    commit: str
    recorded_at: float
    tree: dict[str, str]  # the blob of every file
    tests: list[tuple[str, str, int, int]]  # path, title (none for a whole file), milliseconds, lines run
    measures: tuple[str, ...]  # the endings of the files whose lines were recorded
    executed: set[str]  # the files that have lines
    read: set[str]  # the files that were read, and the folders that were listed, ending in /
    gaps: int  # the tests that may have run something unseen; with OUTSIDE, all of them may
    failed: int
    skipped: int  # in whole or in part
    seconds: float  # that the tool took, when it last ran the suite in one


class FileRecord(NamedTuple):
    shapes: list[int]
    tests: list[int]  # for each line
    readers: int


class SuiteMap:
    def __init__(self, connection: sqlite3.Connection, file: str) -> None:
        self._connection, self.file = connection, file
        self._records: dict[str, FileRecord | None] = {}
        self.summary = Summary(*self._value(""))

    @cached_property
    def folders(self) -> set[str]:
        return all_folders(self.summary.tree)

    @cached_property
    def test_files(self) -> set[str]:
        return {test[0] for test in self.summary.tests[1:]}

    @cached_property
    def has_titles(self) -> bool:
        return any(test[1] for test in self.summary.tests)

    def has_test_file(self, path: str, files: Mapping[str, str]) -> bool:
        """Whether the map knows this test file as it is among `files`."""
        return path in self.test_files and self.summary.tree[path] == files.get(path)

    def record(self, path: str) -> FileRecord | None:
        """None if no test used the file or folder. Damage leaves a gap over the whole map."""
        if path not in self.summary.executed and path not in self.summary.read:
            return None
        if path not in self._records:
            try:
                shapes, sets, places, readers = self._value(path)
                self._records[path] = FileRecord(shapes, [sets[place] for place in places], readers)
            except DAMAGE:
                self._records[path] = None
                self.summary = self.summary._replace(gaps=self.summary.gaps | OUTSIDE, settings="")
                _remove(self.file)
        return self._records[path]

    def _value(self, key: str) -> Any:
        (value,) = self._connection.execute("SELECT value FROM map WHERE key = ?", (key,)).fetchone()
        stored_format, stored_key, content = marshal.loads(zlib.decompress(value))
        if (stored_format, stored_key) != (FORMAT, key):
            raise ValueError(key)
        return content


@contextmanager
def open_maps(repository: str) -> Iterator[dict[str, SuiteMap]]:
    """By suite. They stay as they were opened, whatever another run writes meanwhile."""
    maps = {}
    with ExitStack() as stack:
        for file in _files(repository):
            try:
                connection = sqlite3.connect(file, check_same_thread=False)
                found = SuiteMap(stack.enter_context(closing(connection)), file)
            except DAMAGE:
                _remove(file)
            else:
                if found.summary.repository == repository:
                    maps[found.summary.suite] = found
        yield maps


def write_map(summary: Summary, records: Mapping[str, FileRecord], suites: Collection[str]) -> None:
    """Also drops the maps of all but these `suites`. Raises OSError or sqlite3.Error."""
    import tempfile

    folder = _folder(summary.repository)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=folder)
    os.close(descriptor)
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                "CREATE TABLE map (key TEXT PRIMARY KEY, value BLOB);"
            )
            rows = [_row("", tuple(summary)), *(_row(key, _packed(each)) for key, each in records.items())]
            with connection:
                connection.executemany("INSERT INTO map VALUES (?, ?)", rows)
        os.replace(draft, os.path.join(folder, _name(summary.suite) + ENDING))
    finally:
        _remove(draft)
    kept = {_name(suite) + ENDING for suite in (*suites, summary.suite)}
    with suppress(OSError):  # another run is tidying up too
        for entry in os.scandir(folder):
            is_old_draft = time.time() - entry.stat().st_mtime > 86_400
            if entry.name not in kept and (entry.name.endswith(ENDING) or is_old_draft):
                _remove(entry.path)
        _prune()


def remove_maps(repository: str) -> None:
    _remove_folder(_folder(repository))


def _packed(record: FileRecord) -> tuple[object, ...]:
    sets: dict[int, int] = {}
    places = [sets.setdefault(tests, len(sets)) for tests in record.tests]
    return record.shapes, list(sets), places, record.readers


def _row(key: str, content: Any) -> tuple[str, bytes]:
    return key, zlib.compress(marshal.dumps((FORMAT, key, content)))


def _files(repository: str) -> list[str]:
    try:
        folder = _folder(repository)
        names = sorted(os.listdir(folder)) if repository else []
    except OSError:
        return []
    with suppress(OSError):
        os.utime(folder)
    return [os.path.join(folder, name) for name in names if name.endswith(ENDING)]


def _folder(repository: str) -> str:
    return home("maps", _name(repository))


def _name(text: str) -> str:
    data = ascii(text).encode()
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _prune() -> None:
    newest_first = sorted(os.scandir(home("maps")), key=lambda entry: -entry.stat().st_mtime)
    for rank, entry in enumerate(newest_first):
        if rank >= MAX_REPOSITORIES or time.time() - entry.stat().st_mtime > MAX_IDLE_SECONDS:
            _remove_folder(entry.path)


def _remove_folder(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def _remove(file: str) -> None:
    with suppress(OSError):
        os.remove(file)
