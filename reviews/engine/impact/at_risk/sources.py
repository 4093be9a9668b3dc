"""The source files at the head, searched for a value."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property

from reviews.engine.change import Snapshot, decode
from reviews.engine.facts.per_blob import facts_per_blob
from reviews.engine.impact.at_risk.catalogues import Catalogue, language_of
from reviews.engine.impact.at_risk.pieces import is_readable, read_pieces
from reviews.engine.impact.inventory.literals import words
from reviews.engine.impact.inventory.markup import Piece
from reviews.engine.ports import FactStore
from reviews.engine.scope.classes import classify
from reviews.engine.scope.records import ChangeScope
from reviews.engine.syntax import extension

# A scan for one word is some fifty times cheaper than an index of them all.
SCANS_BEFORE_INDEX = 50


class Sources:
    def __init__(self, head: Snapshot, scope: ChangeScope, store: FactStore) -> None:
        self.catalogue = Catalogue(head, store)
        self._head = head
        self._scope = scope
        self._store = store
        self._pieces: dict[str, list[Piece]] = {}
        self._names: dict[str, bool] = {}
        self._lower: dict[
            str, bytes
        ] = {}  # by blob id; as text, one emoji would make a file four times as large
        self._quoting: dict[str, list[str]] = {}
        self._is_source = cache(lambda path: classify(path) in ("source", "config"))
        self._with_word: dict[str, list[str]] = {}

    def pieces(self, path: str) -> list[Piece]:
        if path not in self._pieces:
            changed = self._scope.by_path.get(path)
            text = changed.new_text if changed else self._head.text(path) or ""
            pieces = read_pieces(path, text) if changed else self._cached_pieces(path)
            self._pieces[path] = list(self.catalogue.translated(pieces, text))
        return self._pieces[path]

    def _cached_pieces(self, path: str) -> Iterable[Piece]:
        def extract(text: str) -> list[tuple[object, ...]]:
            return [tuple(piece) for piece in read_pieces(path, text)]

        facts = facts_per_blob(self._head, self._store, f"pieces.{extension(path)}", [path], extract)
        return map(Piece._make, facts.get(path, ()))

    def holding(self, phrase: str, among: Collection[str] | None = None) -> Iterator[str]:
        """The files in which the phrase's words stand in a row. A lone word must be spelled the same."""
        parts = words(phrase)
        pattern = re.compile(r"[\W_]+".join(parts if parts[1:] else [re.escape(phrase)]) + r"(?![^\W_])")
        for path, text in self._with_words(parts, among).items():
            text = text.lower() if parts[1:] else text
            if any(not text[found.start() - 1 : found.start()].isalnum() for found in pattern.finditer(text)):
                yield path

    def quoting(self, key: str) -> list[str]:
        """The files in which a string ends with the key, alone or after a namespace."""
        if key not in self._quoting:
            pattern = re.compile(rf"""{re.escape(key)}(?<=["'`:>].{{{len(key)}}})["'`<]""")
            texts = self._with_words(words(key))
            self._quoting[key] = [path for path, text in texts.items() if pattern.search(text)]
        return self._quoting[key]

    def has_name(self, name: str) -> bool:
        if name not in self._names:
            texts = self._with_words(words(name)).values()
            self._names[name] = any(name in text and name in re.findall(r"\w+", text) for text in texts)
        return self._names[name]

    def _with_words(self, sought: list[str], among: Collection[str] | None = None) -> dict[str, str]:
        """The texts that have the longest of the words."""
        if not sought:
            return {}
        word = max(sought, key=len)
        if among is not None and len(self._with_word) < SCANS_BEFORE_INDEX:
            return self._head.texts(self._scan(word, among))
        if word not in self._with_word:
            many = len(self._with_word) >= SCANS_BEFORE_INDEX
            self._with_word[word] = self._index.get(word, []) if many else self._scan(word, self._all)
        return self._head.texts(path for path in self._with_word[word] if among is None or path in among)

    def _scan(self, word: str, paths: Iterable[str]) -> list[str]:
        blobs = {
            path: self._head.files[path] for path in paths if path in self._all and self._is_source(path)
        }
        for blob, data in self._head.repository.blobs(set(blobs.values()).difference(self._lower)):
            self._lower[blob] = data.lower() if data.isascii() else decode(data).lower().encode()
        sought = word.encode()
        return [p for p, blob in blobs.items() if sought in self._lower.get(blob, b"")]

    @cached_property
    def _all(self) -> dict[str, None]:
        return {
            path: None
            for path in self._head.files
            if is_readable(path) and not path.endswith(("-lock.json", "-lock.yaml")) and not language_of(path)
        }

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, text in self._head.texts(filter(self._is_source, self._all)).items():
            for word in set(words(text)):
                index.setdefault(word, []).append(path)
        return index
