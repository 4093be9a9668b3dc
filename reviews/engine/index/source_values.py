"""Keeps the values of source files for the next review, which then need not parse them."""

import marshal
from bisect import bisect_left, bisect_right
from hashlib import sha256

from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.values import LineFilter, read_values
from reviews.engine.paths import extension
from reviews.engine.ports import FactStore

KIND = "values"


class ValueCache:
    def __init__(self, store: FactStore) -> None:
        self._store = store
        self._unsaved: dict[str, bytes] = {}

    def read(self, path: str, text: str, lines: list[int] | None = None) -> list[SourceValue]:
        """With `lines`, which are sorted, only the values that touch one of them."""
        key = sha256(f"{extension(path)}\0{lines}\0{text}".encode(errors="replace")).hexdigest()
        if saved := self._store.get(KIND, [key]).get(key):
            return [SourceValue._make(fields) for fields in marshal.loads(saved)]
        values = read_values(path, text) if lines is None else read_values(path, text, touching(lines))
        self._unsaved[key] = marshal.dumps([tuple(value) for value in values])
        return values

    def save(self) -> None:
        if self._unsaved:
            self._store.put(KIND, self._unsaved)


def touching(lines: list[int]) -> LineFilter:
    return lambda first, last: bisect_left(lines, first) < bisect_right(lines, last)
