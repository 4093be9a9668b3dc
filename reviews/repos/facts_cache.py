"""The engine's FactStore, as one SQLite file for each version of our code.

The cache is never needed for a right answer. Whatever goes wrong with it, the facts are worked out again.
"""

import os
import sqlite3
import sys
import threading
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import reviews.engine
from localdost.base.paths import home
from reviews.engine.limits import MB

MAX_CACHE_BYTES = 512 * MB  # past this, the next run starts an empty file
KEPT_VERSIONS = 2  # so that two installations can share a home
LOCK_WAIT_SECONDS = 2
KEYS_PER_QUERY = 900
SETUP = """
PRAGMA page_size = 16384;
PRAGMA synchronous = OFF;
PRAGMA journal_mode = MEMORY;
CREATE TABLE IF NOT EXISTS facts (kind TEXT, key TEXT, checksum INTEGER, value BLOB, PRIMARY KEY (kind, key));
"""
PASSING_TROUBLES = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN")


class FactsCache:
    """Safe to share between threads. With no usable file, it lives in memory for this run."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def get(self, kind: str, keys: Collection[str]) -> dict[str, bytes]:
        wanted = list(keys)
        rows: list[tuple[str, str, int, object]] = []
        with self._lock, self._recovering():
            for start in range(0, len(wanted), KEYS_PER_QUERY):
                batch = wanted[start : start + KEYS_PER_QUERY]
                query = f"SELECT * FROM facts WHERE kind = ? AND key IN ({','.join('?' * len(batch))})"
                rows += self._connected().execute(query, (kind, *batch))
        return {
            key: value
            for _, key, checksum, value in rows
            if isinstance(value, bytes) and checksum == _checksum(kind, key, value)
        }

    def put(self, kind: str, values: Mapping[str, bytes]) -> None:
        rows = ((kind, key, _checksum(kind, key, value), value) for key, value in values.items())
        with self._lock, self._recovering(), self._connected() as connection:
            connection.executemany("REPLACE INTO facts VALUES (?, ?, ?, ?)", rows)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if not self._connection:
            place = self._path or ":memory:"
            self._connection = sqlite3.connect(place, LOCK_WAIT_SECONDS, check_same_thread=False)
            self._connection.executescript(SETUP)
        return self._connection

    @contextmanager
    def _recovering(self) -> Iterator[None]:
        """A damaged file is removed and begun again; a locked, full or read-only one is left for this run."""
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            self.close()
            is_damaged = not getattr(error, "sqlite_errorname", "").startswith(PASSING_TROUBLES)
            if not (is_damaged and self._path and _remove(self._path)):
                self._path = None


@contextmanager
def open_facts() -> Iterator[FactsCache]:
    try:
        path = _prepare(home("facts"))
    except OSError:
        path = None
    with closing(FactsCache(path)) as cache:
        yield cache


def code_version(folder: str) -> int:
    """Changes with any source file under `folder`, judged as Python judges its own bytecode."""
    stamps = [sys.version, folder]
    pending = [folder]
    for current in pending:
        for entry in os.scandir(current):
            if entry.name.endswith((".py", ".scm")):
                status = entry.stat()
                stamps.append(f"{entry.path} {status.st_size} {status.st_mtime_ns}")
            elif entry.name != "__pycache__" and entry.is_dir():
                pending.append(entry.path)
    return zlib.crc32(os.fsencode("\n".join(sorted(stamps))))


# Taken at import: a worker that outlives an upgrade must not file its facts under the new version.
CODE_VERSION = code_version(reviews.engine.__path__[0])


def _prepare(folder: str) -> str:
    path = os.path.join(folder, f"{CODE_VERSION:08x}.sqlite3")
    if not os.path.exists(path):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with suppress(FileNotFoundError):  # another process is tidying up too
            newest_first = sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime)
            for entry in newest_first[KEPT_VERSIONS - 1 :]:
                if entry.path != path:
                    _remove(entry.path)
    elif os.path.getsize(path) > MAX_CACHE_BYTES:
        _remove(path)
    return path


def _remove(path: str) -> bool:
    try:
        os.remove(path)
    except OSError:
        return False
    return True


def _checksum(kind: str, key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(f"{kind} {key}".encode()))
