"""Reads the templates and components of one commit, each once."""

import re
from functools import cache

from reviews.engine.change import Snapshot
from reviews.engine.checklist.controls import ControlReader
from reviews.engine.checklist.screen_words import ScreenWords
from reviews.engine.index.per_text import AnswerCache
from reviews.engine.languages.elements import has_elements, read_elements
from reviews.engine.languages.markup.elements import Element
from reviews.engine.ports import FactStore
from reviews.engine.stale_tests.translations import Translations

MAX_CHARS = 200_000
DIALOG_FILE = re.compile(r"(?i)(?:dialog|modal)\.\w+$")


class Markup:
    def __init__(self, snapshot: Snapshot, store: FactStore, answers: AnswerCache) -> None:
        self._snapshot, self._answers = snapshot, answers
        self.words = ScreenWords(Translations(snapshot, store))
        self.of = cache(self._read)

    def _read(self, path: str) -> ControlReader:
        text = (self._snapshot.text(path) or "") if has_elements(path) else ""
        rows = []
        if "<" in text and len(text) < MAX_CHARS:
            rows = self._answers.get(
                path, text, "elements", lambda: list(map(tuple, read_elements(path, text)))
            )
        return ControlReader(list(map(Element._make, rows)), self.words, bool(DIALOG_FILE.search(path)))
