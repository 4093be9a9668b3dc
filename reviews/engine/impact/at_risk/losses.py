"""What a change took away from the source."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from reviews.engine.impact.at_risk.catalogues import Catalogue, language_of, read_catalogue
from reviews.engine.impact.at_risk.matching import MIN_PART_WORDS, NOT_CONTENT, gives, is_part, wanted_words
from reviews.engine.impact.at_risk.pieces import is_readable, read_pieces
from reviews.engine.impact.inventory.literals import words
from reviews.engine.impact.inventory.markup import Piece
from reviews.engine.impact.inventory.records import Wanted
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk

DATA_ENDINGS = (".json", ".yml", ".yaml")
MAX_COMPARED = 400
MAX_LOSSES = 8


class Loss(NamedTuple):
    file: FileScope
    piece: Piece

    @property
    def is_translation(self) -> bool:
        return language_of(self.file.old_path) is not None

    def place(self, wanted: Wanted) -> tuple[Hunk, int]:
        """The removed line of the piece that has most of what the test wants, with its hunk."""
        sought = set(wanted_words(wanted))
        lines = [
            (hunk, number, text)
            for hunk in self.file.hunks
            for number, text in hunk.removed_lines()
            if self.piece.line <= number <= self.piece.last_line
        ]
        return max(lines, key=lambda line: len(sought.intersection(words(line[2]))))[:2]


class Losses:
    """The pieces that files lost. Whether the head has one elsewhere is asked only when a test wants it."""

    def __init__(self, scope: ChangeScope, catalogue: Catalogue) -> None:
        self._by_word: dict[str, list[Loss]] = {}
        self._by_start: dict[str, list[Loss]] = {}
        self.is_cut = False
        self.values: set[str] = set()
        self.paths: set[str] = set()
        for file in scope.behavioural_files:
            for piece in dict.fromkeys(_removed_pieces(file, catalogue)):
                self.paths.add(file.path)
                self.values.add(piece.value)
                if " " in piece.value and (start := words(piece.value)):
                    self._by_start.setdefault(start[0], []).append(Loss(file, piece))
                for word in set(words(f"{piece.attribute} {piece.value}")):
                    self._by_word.setdefault(word, []).append(Loss(file, piece))

    def giving(self, wanted: Wanted) -> list[Loss]:
        """The closest one of each file."""
        known = [self._by_word[word] for word in wanted_words(wanted) if word in self._by_word]
        if not known:
            return []
        rarest = min(known, key=len)
        if len(rarest) > MAX_COMPARED:
            self.is_cut = True
        givers = [
            loss
            for loss in rarest[:MAX_COMPARED]
            if (wanted.kind == "column") == loss.file.path.endswith(".prisma") and gives(loss.piece, wanted)
        ]
        if not givers and len(known) >= MIN_PART_WORDS:
            openers = (loss for word in wanted_words(wanted) for loss in self._by_start.get(word, ()))
            givers = [loss for loss in islice(openers, MAX_COMPARED) if is_part(loss.piece, wanted)]
        found: dict[str, Loss] = {}
        for loss in sorted(givers, key=_vagueness):
            found.setdefault(loss.file.path, loss)
        self.is_cut |= len(found) > MAX_LOSSES
        return list(found.values())[:MAX_LOSSES]


def _vagueness(loss: Loss) -> tuple[bool, bool, int]:
    return loss.is_translation, loss.piece.attribute in NOT_CONTENT, len(loss.piece.value)


def _removed_pieces(file: FileScope, catalogue: Catalogue) -> Iterator[Piece]:
    removed = [number for hunk in file.behavioural_hunks for number, _ in hunk.removed_lines()]
    if not removed or file.file_class != "source" or file.ignored:
        return

    def was_removed(first: int, last: int) -> bool:
        at = bisect_left(removed, first)
        return at < len(removed) and removed[at] <= last

    language = language_of(file.old_path)
    if language == "en":
        yield from read_catalogue(file.old_text, was_removed)
    elif not language and is_readable(file.old_path) and not file.old_path.endswith(DATA_ENDINGS):
        pieces = read_pieces(file.old_path, file.old_text, was_removed)
        yield from catalogue.translated(_without_kept(pieces, file), file.old_text)


def _without_kept(pieces: list[Piece], file: FileScope) -> list[Piece]:
    """Most pieces on removed lines only moved. With none left, no test needs to be read."""
    pieces = [piece for piece in pieces if piece.kind != "name"]  # a name alone gives a test nothing
    if not pieces:
        return []
    kept = {piece._replace(line=0, last_line=0) for piece in read_pieces(file.path, file.new_text)}
    return [piece for piece in pieces if piece._replace(line=0, last_line=0) not in kept]
