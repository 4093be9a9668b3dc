"""The source files at the head, searched for a value."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from reviews.engine.change import Snapshot, decode
from reviews.engine.deadline import check_deadline
from reviews.engine.index.classes import classify, is_catalogue
from reviews.engine.index.source_values import ValueCache
from reviews.engine.languages.literals import words
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.values import is_readable
from reviews.engine.ports import FactStore
from reviews.engine.stale_tests.translations import Translations

BATCH_FILES = 256


class Sources:
    def __init__(self, head: Snapshot, store: FactStore) -> None:
        self.translations = Translations(head, store)
        self.store = store
        self.value_cache = ValueCache(store, "values")
        self.values = cache(self._values)
        self.quoting = cache(self._quoting)
        self.has = cache(self._has)
        self._head = head
        self._is_searched = cache(is_searched)
        # By blob id. As text, one emoji would make a file four times as large.
        self._lower: dict[str, bytes] = {}

    def _values(self, path: str) -> list[SourceValue]:
        check_deadline()
        text = self._head.text(path) or ""
        return list(self.translations.translated(self.value_cache.read(path, text), text))

    def holding(self, phrase: str, among: Iterable[str]) -> Iterator[str]:
        """The files in which the phrase's words stand in a row. A lone word must be spelled the same."""
        parts = words(phrase)
        pattern = re.compile(r"[\W_]++".join(parts if parts[1:] else [re.escape(phrase)]) + r"(?![^\W_])")
        for path, text in self._with_words(parts, among):
            text = text.lower() if parts[1:] else text
            if any(not text[found.start() - 1 : found.start()].isalnum() for found in pattern.finditer(text)):
                yield path

    def _quoting(self, key: str) -> list[str]:
        """The files in which a string ends with the key, alone or after a namespace."""
        pattern = re.compile(rf"""{re.escape(key)}(?<=["'`:>].{{{len(key)}}})["'`<]""")
        return [path for path, text in self._with_words(words(key), self._head.files) if pattern.search(text)]

    def _has(self, name: str) -> bool:
        """Whether any file has exactly these whole words."""
        pattern = re.compile(rf"{re.escape(name)}(?<![\w$].{{{len(name)}}})(?![\w$])")
        return any(pattern.search(text) for _, text in self._with_words(words(name), self._head.files))

    def _with_words(self, sought: list[str], paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """The texts that have all the words, read as they are asked for: one is often enough."""
        files, parts = self._head.files, sorted({word.encode() for word in sought}, key=len, reverse=True)
        sources = (path for path in paths if path in files and self._is_searched(path))
        while parts and (batch := {path: files[path] for path in islice(sources, BATCH_FILES)}):
            check_deadline()
            for blob, data in self._head.repository.blobs(set(batch.values()).difference(self._lower)):
                self._lower[blob] = data.lower() if data.isascii() else decode(data).lower().encode()
            for path, blob in batch.items():
                if all(map(self._lower.get(blob, b"").__contains__, parts)):
                    yield path, self._head.text(path) or ""


def is_searched(path: str) -> bool:
    return (
        is_readable(path)
        and not path.endswith(("-lock.json", "-lock.yaml"))
        and classify(path) in ("source", "config")
        and not is_catalogue(path)
    )
