"""What a change took away from the source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from reviews.engine.change import decode
from reviews.engine.deadline import UndecidedError, check_deadline
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.languages.expectations.records import Wanted
from reviews.engine.languages.literals import HOLE, unescape, with_holes, words
from reviews.engine.languages.markup.html import Piece
from reviews.engine.scope.records import FileScope, Hunk
from reviews.engine.stale_tests.catalogues import Catalogue, language_of, read_catalogue
from reviews.engine.stale_tests.definitions import NAME
from reviews.engine.stale_tests.matching import (
    COMPOUND,
    MIN_PART_WORDS,
    NOT_CONTENT,
    gives,
    is_part,
    wanted_words,
)
from reviews.engine.stale_tests.pieces import LineFilter, is_readable, read_pieces

DATA_ENDINGS = (".json", ".yml", ".yaml")
# A selector, HTML or a placeholder can cut a test's literal into several values at these.
CUTS = r"""[\0"'`<>=\[\]().#:{}$,&;~]"""
MAY_BE_PATTERN = r"^/|[\\*+?|\[]"


class Loss(NamedTuple):
    file: FileScope
    piece: Piece

    @property
    def is_translation(self) -> bool:
        return language_of(self.file.old_path) is not None

    def place(self, wanted: Wanted) -> tuple[Hunk, int]:
        """The removed line of the piece that has most of what the test wants, with its hunk."""
        sought, first, last = set(wanted_words(wanted)), self.piece.line, self.piece.last_line
        hunks = self.file.hunks
        start, end = (bisect_right(hunks, line, key=attrgetter("old_start")) for line in (first - 1, last))
        lines = [
            (hunk, number, hunk.removed[number - hunk.old_start])
            for hunk in hunks[max(start - 1, 0) : end]
            for number in range(max(first, hunk.old_start), min(last + 1, hunk.old_start + len(hunk.removed)))
        ]
        return max(lines, key=lambda line: len(sought.intersection(words(line[2]))))[:2]


class Losses:
    """The pieces that files lost. Whether the head has one elsewhere is asked only when a test wants it."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.fields: dict[str, set[str]] = {}  # each with the files that lost it
        # The indexes hold a piece without its place, so that one which many files lost is compared once.
        self._losses: dict[Piece, list[Loss]] = {}
        self._by_word: dict[str, set[Piece]] = {}
        self._templates: dict[str, set[Piece]] = {}
        self._by_start: dict[tuple[str, ...], list[Piece]] = {}
        self._names: set[str] = set()  # of classes and attributes, which may stand anywhere in a literal

    def add(self, file: FileScope, catalogue: Catalogue) -> None:
        check_deadline()
        for piece in dict.fromkeys(_removed_pieces(file, catalogue)):
            self.paths.add(file.path)
            if piece.kind in ("field", "string") and re.fullmatch(NAME, piece.value):
                self.fields.setdefault(piece.value, set()).add(file.path)
            plain = _placeless(piece)
            if plain not in self._losses:
                self._index(plain)
            self._losses.setdefault(plain, []).append(Loss(file, piece))

    def _index(self, piece: Piece) -> None:
        own = words(piece.value)
        for word in {*own, *words(piece.attribute)}:
            self._by_word.setdefault(word, set()).add(piece)
        for word in set(own) if HOLE in piece.value else ():
            self._templates.setdefault(word, set()).add(piece)
        if len(own) > 1:
            self._by_start.setdefault(tuple(own[:2]), []).append(piece)
        is_class = "class" in piece.attribute.lower()
        names = re.findall(r"[\w-]+", piece.value) if piece.kind != "text" else []
        self._names.update(name for name in names if is_class or re.search(COMPOUND, name))
        self._names.update([piece.attribute] if "-" in piece.attribute else [])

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
        """Whether one piece has all the words, or templates have enough of them."""
        fixed = sum(len(word) for word in own if word in self._templates)
        return 0 < sum(map(len, own)) <= 3 * fixed or bool(self._having(own))

    def _may_match(self, written: str) -> bool:
        body = written[1:-1] if written[0] == "/" else written.strip(written[0])
        # A string may be raw or not, and a pattern that is put together at run time is not followed.
        patterns = (Wanted("value", f"(?i){each}", "pattern") for each in {body, unescape(body)})
        try:
            return any(map(self.giving, patterns))
        except UndecidedError:
            return True

    def giving(self, wanted: Wanted) -> dict[str, Loss]:
        """The closest one of each file, by its path."""
        sought = wanted_words(wanted)
        if wanted.rule == "pattern":
            pieces = _with_rarest(sought, self._by_word)
        else:
            pieces = self._having(sought) | _with_rarest(sought, self._templates)
        check_deadline()
        givers = [piece for piece in pieces if gives(piece, wanted)]
        if not givers and len(sought) >= MIN_PART_WORDS:
            givers = [piece for piece in set(self._starting_in(sought)) if is_part(piece, wanted)]
        found: dict[str, Loss] = {}
        for loss in sorted((loss for piece in givers for loss in self._losses[piece]), key=_vagueness):
            if (wanted.kind == "column") == loss.file.path.endswith(".prisma"):
                found.setdefault(loss.file.path, loss)
        return found

    def _having(self, sought: list[str]) -> set[Piece]:
        rarest, *others = sorted((self._by_word.get(word, set()) for word in sought), key=len) or [set()]
        return rarest.intersection(*others)

    def _starting_in(self, sought: list[str]) -> Iterator[Piece]:
        for start in set(pairwise(sought)):
            yield from self._by_start.get(start, ())


def _with_rarest(sought: list[str], index: dict[str, set[Piece]]) -> set[Piece]:
    known = [word for word in sought if word in index]
    return index[min(known, key=lambda word: len(index[word]))] if known else set()


def _vagueness(loss: Loss) -> tuple[bool, bool, int, str, Piece]:
    piece = loss.piece
    return loss.is_translation, piece.attribute in NOT_CONTENT, len(piece.value), loss.file.path, piece


def _touching(lines: list[int]) -> LineFilter:
    return lambda first, last: bisect_left(lines, first) < bisect_right(lines, last)


def _removed_pieces(file: FileScope, catalogue: Catalogue) -> Iterator[Piece]:
    removed = [number for hunk in file.behavioural_hunks for number, _ in hunk.removed_lines()]
    is_settings = file.file_class == "config" and file.path.endswith(".py")
    if not removed or file.ignored or not (file.file_class == "source" or is_settings):
        return
    language = language_of(file.old_path)
    if language == "en":
        if file.old_path.endswith(".json") and re.match(r'\s*\{ *"', file.old_lines[0]):
            raise UndecidedError("the catalogue does not have one message to a line")
        yield from read_catalogue(file.old_text, _touching(removed))
    elif not language and is_readable(file.old_path) and not file.old_path.endswith(DATA_ENDINGS):
        pieces = read_pieces(file.old_path, file.old_text, _touching(removed))
        yield from catalogue.translated(_without_kept(pieces, file), file.old_text)


def _without_kept(pieces: list[Piece], file: FileScope) -> Iterator[Piece]:
    """Most pieces on removed lines only moved. With none left, no test needs to be read."""
    pieces = [piece for piece in pieces if piece.kind != "name"]  # a name alone gives a test nothing
    if not pieces:
        return
    sought = {max(words(piece.value) or words(piece.attribute), key=len, default="") for piece in pieces}
    lines = [number for number, line in enumerate(file.new_lines, 1) if not sought.isdisjoint(words(line))]
    owners: dict[Piece, set[str]] = {}
    for piece in read_pieces(file.path, file.new_text, _touching(lines)):
        owners.setdefault(_placeless(piece), set()).add("" if piece.line in file.changed else piece.owner)
    defined = {each.name for each in read_definitions(file.path, file.new_text).top_level}
    for piece in pieces:
        keeping = owners.get(_placeless(piece))
        # A definition that stays has lost the piece even though another one still has it.
        if not keeping or (piece.owner in defined and keeping.isdisjoint(("", piece.owner))):
            yield piece


def _placeless(piece: Piece) -> Piece:
    return piece._replace(line=0, last_line=0, owner="")
