"""The source files at the head, searched for a value."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.facts.per_blob import facts_per_blob
from reviews.engine.impact.at_risk.catalogues import Catalogue, language_of
from reviews.engine.impact.at_risk.pieces import is_readable, read_pieces
from reviews.engine.impact.inventory.literals import words
from reviews.engine.impact.inventory.markup import Piece
from reviews.engine.ports import FactStore
from reviews.engine.scope.classes import classify
from reviews.engine.syntax import extension

# A scan for one word is some fifty times cheaper than an index of them all.
SCANS_BEFORE_INDEX = 50


class Sources:
    def __init__(self, head: Snapshot, store: FactStore) -> None:
        self.catalogue = Catalogue(head, store)
        self._head = head
        self._store = store
        self._pieces: dict[str, list[Piece]] = {}
        self._names: dict[str, bool] = {}
        self._lowered: dict[str, str] = {}
        self._with_word: dict[str, list[str]] = {}

    def pieces(self, path: str) -> list[Piece]:
        if path not in self._pieces:
            rows = facts_per_blob(
                self._head,
                self._store,
                f"pieces.{extension(path)}",
                [path] if path in self._head.files else [],
                lambda text: [tuple(piece) for piece in read_pieces(path, text)],
            )
            pieces = map(Piece._make, rows.get(path, ()))
            self._pieces[path] = self.catalogue.translated(pieces, self._head.text(path) or "")
        return self._pieces[path]

    def holding(self, phrase: str, among: Collection[str] | None = None) -> list[str]:
        """The files in which the phrase's words stand in a row. A lone word must be spelled the same."""
        parts = re.findall(r"[^\W_]+", phrase)
        if not parts:
            return []
        word = max(parts, key=len).lower()
        paths = self._having(word) if among is None else self._scan(word, among)
        pattern = re.compile(r"[\W_]+".join(parts) + r"(?![^\W_])", re.IGNORECASE if parts[1:] else 0)
        texts = self._head.texts(paths)
        return [
            path
            for path, text in texts.items()
            if any(not text[found.start() - 1 : found.start()].isalnum() for found in pattern.finditer(text))
            and classify(path) in ("source", "config")
        ]

    def has_name(self, name: str) -> bool:
        if name not in self._names:
            texts = self._head.texts(self.holding(name)).values()
            self._names[name] = any(re.search(rf"\b{re.escape(name)}\b", text) for text in texts)
        return self._names[name]

    def _having(self, word: str) -> list[str]:
        if word not in self._with_word:
            many = len(self._with_word) >= SCANS_BEFORE_INDEX
            self._with_word[word] = self._index.get(word, []) if many else self._scan(word, self._all)
        return self._with_word[word]

    def _scan(self, word: str, paths: Iterable[str]) -> list[str]:
        paths = [path for path in paths if path in self._all]
        unread = self._head.texts(path for path in paths if path not in self._lowered)
        self._lowered.update((path, text.lower()) for path, text in unread.items())
        return [path for path in paths if word in self._lowered.get(path, "")]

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
        for path, text in self._head.texts(self._all).items():
            for word in set(words(text)):
                index.setdefault(word, []).append(path)
        return index
