"""Opens a reader for each test. What was read at each place of a blob is kept for the next review."""

import marshal
from collections.abc import Iterable
from functools import lru_cache

from reviews.engine.change import Snapshot
from reviews.engine.languages.expectations.reader import Answers, TestReader
from reviews.engine.paths import extension
from reviews.engine.ports import FactStore

KIND = "expectations"
CACHED_READERS = 24


class ExpectationCache:
    def __init__(self, snapshot: Snapshot, store: FactStore, paths: Iterable[str]) -> None:
        self.texts = snapshot.texts(paths)
        self.of = lru_cache(CACHED_READERS)(self._open)
        self._store = store
        self._keys = {path: f"{snapshot.files[path]}.{extension(path)}" for path in self.texts}
        saved = store.get(KIND, set(self._keys.values()))
        self._known: dict[str, Answers] = {key: marshal.loads(data) for key, data in saved.items()}
        self._saved = {key: len(known) for key, known in self._known.items()}

    def save(self) -> None:
        grown = (key for key, known in self._known.items() if len(known) > self._saved.get(key, 0))
        if values := {key: marshal.dumps(self._known[key]) for key in grown}:
            self._store.put(KIND, values)

    def _open(self, path: str) -> TestReader:
        return TestReader(path, self.texts[path], self._known.setdefault(self._keys[path], {}))
