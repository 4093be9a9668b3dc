"""The elements of one file as a tree, and the words that each of them shows."""

import re
from collections.abc import Iterator
from functools import cache

from reviews.engine.checklist.screen_words import ScreenWords, is_wording, tidy
from reviews.engine.languages.markup.elements import Element

MAX_ELEMENTS = 3000
UNSEEN = re.compile(r"hidden|hide|d-none|(?:is-)?sr-only|visually-?hidden|\w+-assistive")
SEEN_WHEN_WIDE = re.compile(r":(?:inline|block|flex|table|grid|not-sr)|\bd-\w\w-")
BRANCH = re.compile(r"\{%-?\s*(if|elif|else|endif)\b")


class ElementTree:
    """An element is given by its index."""

    def __init__(self, elements: list[Element], words: ScreenWords) -> None:
        self.all, self.words = elements[:MAX_ELEMENTS], words
        self.names = [re.sub(r"[^a-z0-9]", "", each.name.lower()) for each in self.all]
        self.text = cache(self._read_text)

    def attribute(self, at: int, name: str) -> str:
        return self.words.of_pieces(self.all[at].attributes.get(name, ()))

    def raw(self, at: int, name: str) -> str:
        return "".join(value for _, value in self.all[at].attributes.get(name, ()))

    def above(self, at: int) -> Iterator[int]:
        while (at := self.all[at].parent) >= 0:
            yield at

    def below(self, at: int) -> Iterator[int]:
        for each in range(at + 1, len(self.all)):
            if self.all[each].parent < at:
                return
            yield each

    def around(self, line: int) -> list[int]:
        """The innermost first."""
        return [at for at, each in enumerate(self.all) if each.line <= line <= each.last_line][::-1]

    def opening_on(self, line: int) -> list[int]:
        """The innermost first."""
        return [at for at in self.around(line) if line <= self.all[at].tag_end]

    def is_unseen(self, at: int) -> bool:
        """It is only for screen readers, or waits for a script."""
        classes = self.raw(at, "class") or self.raw(at, "className")
        return any(map(UNSEEN.fullmatch, classes.split())) and not SEEN_WHEN_WIDE.search(classes)

    def _read_text(self, at: int) -> str:
        element = self.all[at]
        if element.name in ("Trans", "FormattedMessage") and not element.content:
            given = self.attribute(at, "defaults") or self.attribute(at, "defaultMessage")
            key = self.raw(at, "i18nKey") or self.raw(at, "id")
            return re.sub(r"</?\w+/?>", "", given) or self.words.of_key(key)
        if re.search("svg|icon$|^select$|^textarea$|content$", self.names[at]):
            return ""
        parts: list[str] = []
        branches: list[int] = []
        for piece in element.content[:40]:
            if piece[0] == "child":
                parts.append(self._of_child(int(piece[1]), "".join(parts)))
            elif piece[0] == "code" and (found := BRANCH.match(piece[1])):
                if found[1] == "if":
                    branches.append(len(parts))
                elif branches and found[1] == "endif":
                    branches.pop()
                elif branches:  # only one branch shows, and at rest that is the last
                    del parts[branches[-1] :]
            else:
                parts.append(self.words.of_piece(piece))
        return tidy("".join(parts))

    def _of_child(self, at: int, before: str) -> str:
        if at >= len(self.all) or self.is_unseen(at):
            return ""
        # A button or a block beside some words is no part of them.
        is_apart = re.search(r"button$|^div$|^small$", self.names[at]) or "btn" in self.raw(at, "class")
        return "" if is_apart and is_wording(before) else self.text(at)
