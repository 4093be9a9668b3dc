"""The engine's FactStore, as one SQLite file."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager

from localdost.paths import home


class FactsCache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, kind: str, keys: Collection[str]) -> dict[str, bytes]:
        query = "SELECT key, value FROM facts WHERE kind = ? AND key = ?"
        return dict(row for key in keys for row in self._connection.execute(query, (kind, key)))

    def put(self, kind: str, values: Mapping[str, bytes]) -> None:
        with self._connection:
            rows = ((kind, key, value) for key, value in values.items())
            self._connection.executemany("REPLACE INTO facts VALUES (?, ?, ?)", rows)


@contextmanager
def open_facts() -> Iterator[FactsCache]:
    with closing(sqlite3.connect(home("facts.sqlite3"), timeout=20)) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS facts (kind, key, value, PRIMARY KEY (kind, key))")
        yield FactsCache(connection)
