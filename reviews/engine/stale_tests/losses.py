"""What a change took away from the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from reviews.engine.change import Change, decode
from reviews.engine.deadline import UndecidedError, check_deadline
from reviews.engine.index.catalogues import is_english, messages_of, missing_from
from reviews.engine.index.classes import is_catalogue
from reviews.engine.index.source_values import ValueCache, touching
from reviews.engine.languages.expectations.records import Matcher
from reviews.engine.languages.literals import HOLE, unescape, with_holes, words
from reviews.engine.languages.markup.html import SourceValue
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.languages.values import is_readable
from reviews.engine.ports import FactStore
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.stale_tests.matching import (
    COMPOUND,
    MIN_PART_WORDS,
    NOT_CONTENT,
    gives,
    is_part,
    wanted_words,
)
from reviews.engine.stale_tests.records import NAME
from reviews.engine.stale_tests.translations import Translations, message_values

DATA_ENDINGS = (".json", ".yml", ".yaml")
# A selector, HTML or a placeholder can cut a test's literal into several values at these.
CUTS = r"""[\0"'`<>=\[\]().#:{}$,&;~]"""
MAY_BE_PATTERN = r"^/|[\\*+?|\[]"


class Loss(NamedTuple):
    file: FileScope
    item: SourceValue

    @property
    def is_translation(self) -> bool:
        return is_catalogue(self.file.old_path)

    def place(self, wanted: Matcher) -> tuple[Hunk, int]:
        """The removed line of the value that has most of what the test wants, with its hunk."""
        sought, first, last = set(wanted_words(wanted)), self.item.line, self.item.last_line
        hunks = self.file.hunks
        start, end = (bisect_right(hunks, line, key=attrgetter("old_start")) for line in (first - 1, last))
        lines = [
            (hunk, number, hunk.removed[number - hunk.old_start])
            for hunk in hunks[max(start - 1, 0) : end]
            for number in range(max(first, hunk.old_start), min(last + 1, hunk.old_start + len(hunk.removed)))
        ]
        return max(lines, key=lambda line: len(sought.intersection(words(line[2]))))[:2]


class Losses:
    """The values that files lost. Whether the head has one elsewhere is asked only when a test wants it."""

    def __init__(self, change: Change, store: FactStore, values: ValueCache) -> None:
        self._values = values
        self._change = change
        self._store = store
        self._translations = Translations(change.base, store)
        self.paths: set[str] = set()
        self.fields: dict[str, set[str]] = {}  # each with the files that lost it
        # The indexes hold a value without its place, so that one which many files lost is compared once.
        self._losses: dict[SourceValue, list[Loss]] = {}
        self._by_word: dict[str, set[SourceValue]] = {}
        self._templates: dict[str, set[SourceValue]] = {}
        self._by_start: dict[tuple[str, ...], list[SourceValue]] = {}
        self._names: set[str] = set()  # of classes and attributes, which may stand anywhere in a literal

    def add(self, file: FileScope) -> None:
        check_deadline()
        for item in dict.fromkeys(self._removed_values(file)):
            self.paths.add(file.path)
            if item.kind in ("field", "string") and re.fullmatch(NAME, item.value):
                self.fields.setdefault(item.value, set()).add(file.path)
            plain = _placeless(item)
            if plain not in self._losses:
                self._index(plain)
            self._losses.setdefault(plain, []).append(Loss(file, item))

    def _removed_values(self, file: FileScope) -> Iterator[SourceValue]:
        removed = [number for hunk in file.behavioural_hunks for number, _ in hunk.removed_lines()]
        is_settings = file.file_class == "config" and language_or_plain(file.path).loads_by_name
        if not removed or file.ignored or not (file.file_class == "source" or is_settings):
            return
        if is_english(file.old_path):
            before = messages_of(self._change.base, self._store, file.old_path)
            after = messages_of(self._change.head, self._store, file.path)
            if before is None or after is None:
                raise UndecidedError("the catalogue could not be parsed")
            lost, is_removed = missing_from(after, before), touching(removed)
            yield from message_values(each for each in lost if is_removed(each.line, each.last_line))
        elif is_readable(file.old_path) and not (
            is_catalogue(file.old_path) or file.old_path.endswith(DATA_ENDINGS)
        ):
            items = self._values.read(file.old_path, file.old_text, removed)
            yield from self._translations.translated(_without_kept(items, file, self._values), file.old_text)

    def _index(self, item: SourceValue) -> None:
        own = words(item.value)
        for word in {*own, *words(item.attribute)}:
            self._by_word.setdefault(word, set()).add(item)
        for word in set(own) if HOLE in item.value else ():
            self._templates.setdefault(word, set()).add(item)
        if len(own) > 1:
            self._by_start.setdefault(tuple(own[:2]), []).append(item)
        is_class = "class" in item.attribute.lower()
        names = re.findall(r"[\w-]+", item.value) if item.kind != "text" else []
        self._names.update(name for name in names if is_class or re.search(COMPOUND, name))
        self._names.update([item.attribute] if "-" in item.attribute else [])

    def may_give(self, literal: bytes) -> bool:
        """False only if `giving` finds nothing, whatever a test does with this literal."""
        check_deadline()
        written = decode(literal)
        text = with_holes(unescape(written))
        if "\\" in written:
            text += " . " + re.sub(r"\\+\w", " ", written)  # as a pattern reads it
        own = words(text)
        if self._by_word.keys().isdisjoint(own):
            return False
        return (
            not self._names.isdisjoint(re.findall(r"[\w-]+", text))
            or any(self._may_be_whole(words(part)) for part in re.split(CUTS, text))
            or any(self._starting_in(own))
            or (re.search(MAY_BE_PATTERN, written) is not None and self._may_match(written))
        )

    def _may_be_whole(self, own: list[str]) -> bool:
        """Whether one value has all the words, or templates have enough of them."""
        fixed = sum(len(word) for word in own if word in self._templates)
        return 0 < sum(map(len, own)) <= 3 * fixed or bool(self._having(own))

    def _may_match(self, written: str) -> bool:
        body = written[1:-1] if written[0] == "/" else written.strip(written[0])
        # A string may be raw or not, and a pattern that is put together at run time is not followed.
        patterns = (Matcher("value", f"(?i){each}", "pattern") for each in {body, unescape(body)})
        try:
            return any(map(self.giving, patterns))
        except UndecidedError:
            return True

    def giving(self, wanted: Matcher) -> dict[str, Loss]:
        """The closest one of each file, by its path."""
        sought = wanted_words(wanted)
        if wanted.rule == "pattern":
            items = _with_rarest(sought, self._by_word)
        else:
            items = self._having(sought) | _with_rarest(sought, self._templates)
        check_deadline()
        givers = [item for item in items if gives(item, wanted)]
        if not givers and len(sought) >= MIN_PART_WORDS:
            givers = [item for item in set(self._starting_in(sought)) if is_part(item, wanted)]
        found: dict[str, Loss] = {}
        for loss in sorted((loss for item in givers for loss in self._losses[item]), key=_vagueness):
            if (wanted.kind == "column") == loss.file.path.endswith(".prisma"):
                found.setdefault(loss.file.path, loss)
        return found

    def _having(self, sought: list[str]) -> set[SourceValue]:
        rarest, *others = sorted((self._by_word.get(word, set()) for word in sought), key=len) or [set()]
        return rarest.intersection(*others)

    def _starting_in(self, sought: list[str]) -> Iterator[SourceValue]:
        for start in set(pairwise(sought)):
            yield from self._by_start.get(start, ())


def _with_rarest(sought: list[str], index: dict[str, set[SourceValue]]) -> set[SourceValue]:
    known = [word for word in sought if word in index]
    return index[min(known, key=lambda word: len(index[word]))] if known else set()


def _vagueness(loss: Loss) -> tuple[bool, bool, int, str, SourceValue]:
    item = loss.item
    return loss.is_translation, item.attribute in NOT_CONTENT, len(item.value), loss.file.path, item


def _without_kept(items: list[SourceValue], file: FileScope, values: ValueCache) -> list[SourceValue]:
    """Most values on removed lines only moved. With none left, no test needs to be read."""
    items = [item for item in items if item.kind != "name"]  # a name alone gives a test nothing
    if not items:
        return []
    sought = {max(words(item.value) or words(item.attribute), key=len, default="") for item in items}
    lines = [number for number, line in enumerate(file.new_lines, 1) if not sought.isdisjoint(words(line))]
    kept = set(map(_placeless, values.read(file.path, file.new_text, lines)))
    return [item for item in items if _placeless(item) not in kept]


def _placeless(item: SourceValue) -> SourceValue:
    return item._replace(line=0, last_line=0)
