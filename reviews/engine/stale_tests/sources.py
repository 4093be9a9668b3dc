"""The source files at the head, searched for a value."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, islice

from reviews.engine.change import Snapshot, decode
from reviews.engine.deadline import check_deadline
from reviews.engine.index.classes import classify, is_catalogue
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.languages.literals import words
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.values import is_readable, read_values
from reviews.engine.paths import extension
from reviews.engine.ports import FactStore
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.translations import Translations

# A scan for one word is some twenty times cheaper than an index of them all.
SCANS_BEFORE_INDEX = 20
FIRST_BATCH = 32
LARGEST_BATCH = 512


class Sources:
    def __init__(self, head: Snapshot, scope: ChangeScope, store: FactStore) -> None:
        self.translations = Translations(head, store)
        self._head = head
        self._scope = scope
        self._store = store
        self._values: dict[str, list[SourceValue]] = {}
        self._names: dict[str, bool] = {}
        self._quoting: dict[str, list[str]] = {}
        self._is_source = cache(_is_source)
        # By blob id. As text, one emoji would make a file four times as large.
        self._lower: dict[str, bytes] = {}
        self._scanned = 0

    def values(self, path: str) -> list[SourceValue]:
        check_deadline()
        if path not in self._values:
            changed = self._scope.by_path.get(path)
            text = changed.new_text if changed else self._head.text(path) or ""
            found = read_values(path, text) if changed else self._cached_values(path)
            self._values[path] = list(self.translations.translated(found, text))
        return self._values[path]

    def _cached_values(self, path: str) -> Iterable[SourceValue]:
        def extract(text: str) -> list[tuple[object, ...]]:
            return [tuple(item) for item in read_values(path, text)]

        facts = facts_per_blob(self._head, self._store, f"values.{extension(path)}", [path], extract)
        return map(SourceValue._make, facts.get(path, ()))

    def holding(self, phrase: str, among: Collection[str] | None, first: Collection[str]) -> Iterator[str]:
        """The files in which the phrase's words stand in a row. A lone word must be spelled the same."""
        parts = words(phrase)
        pattern = re.compile(r"[\W_]++".join(parts if parts[1:] else [re.escape(phrase)]) + r"(?![^\W_])")
        for path, text in self._with_words(parts, among, first):
            text = text.lower() if parts[1:] else text
            if any(not text[found.start() - 1 : found.start()].isalnum() for found in pattern.finditer(text)):
                yield path

    def quoting(self, key: str) -> list[str]:
        """The files in which a string ends with the key, alone or after a namespace."""
        if key not in self._quoting:
            pattern = re.compile(rf"""{re.escape(key)}(?<=["'`:>].{{{len(key)}}})["'`<]""")
            self._quoting[key] = [path for path, text in self._with_words(words(key)) if pattern.search(text)]
        return self._quoting[key]

    def has(self, name: str) -> bool:
        """Whether any file has exactly these whole words."""
        if name not in self._names:
            pattern = rf"{re.escape(name)}(?<![\w$].{{{len(name)}}})(?![\w$])"
            self._names[name] = any(re.search(pattern, text) for _, text in self._with_words(words(name)))
        return self._names[name]

    def _with_words(
        self, sought: list[str], among: Collection[str] | None = None, first: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """The texts that have all the words, read as they are asked for: one is often enough."""
        if not sought:
            return
        files = self._head.files
        if self._scanned < SCANS_BEFORE_INDEX * len(files):
            rest = (path for path in files if path not in first)
            paths = self._scan(sought, chain(first, rest) if among is None else among)
        else:
            places = [self._index.get(word, {}) for word in sought]
            rarest, *others = sorted(places if among is None else [*places, among], key=len)
            paths = (path for path in rarest if all(path in other for other in others))
        for path in paths:
            check_deadline()
            yield path, self._head.text(path) or ""

    def _scan(self, sought: list[str], paths: Iterable[str]) -> Iterator[str]:
        files, parts = self._head.files, sorted({word.encode() for word in sought}, key=len, reverse=True)
        sources = (path for path in paths if path in files and self._is_source(path))
        size = FIRST_BATCH
        while batch := list(islice(sources, size)):
            for blob, data in self._head.repository.blobs(
                {files[path] for path in batch}.difference(self._lower)
            ):
                self._lower[blob] = data.lower() if data.isascii() else decode(data).lower().encode()
            self._scanned += len(batch)
            yield from (
                path for path in batch if all(map(self._lower.get(files[path], b"").__contains__, parts))
            )
            size = min(2 * size, LARGEST_BATCH)

    @cached_property
    def _index(self) -> dict[str, dict[str, None]]:
        paths: dict[str, list[str]] = {}
        for path in filter(self._is_source, self._head.files):
            paths.setdefault(self._head.files[path], []).append(path)
        self._lower.clear()
        index: dict[str, dict[str, None]] = {}
        for blob, data in self._head.repository.blobs(paths):
            alike = dict.fromkeys(paths[blob])
            for word in set(words(decode(data))):
                index.setdefault(word, {}).update(alike)
        return index


def _is_source(path: str) -> bool:
    return (
        is_readable(path)
        and not path.endswith(("-lock.json", "-lock.yaml"))
        and classify(path) in ("source", "config")
        and not is_catalogue(path)
    )
