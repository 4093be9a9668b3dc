"""The outlines of a commit's files, each made when it is first needed."""

from collections.abc import Collection, Container, Iterable

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import is_template
from reviews.engine.index.per_blob import read_each
from reviews.engine.languages.outline import Block, Outliner, outline_whole
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.ports import FactStore

MAX_BLOCKS = 3_000  # a file with more definitions is followed as a whole, since each may lead to each
ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))


class Outlines:
    """Templates have one, and the code `among` these paths."""

    def __init__(self, snapshot: Snapshot, store: FactStore, among: Container[str]) -> None:
        self._snapshot, self._store, self._among = snapshot, store, among
        self._asked: set[str] = set()
        self._blocks: dict[str, list[Block]] = {}
        self._words: dict[str, bytes | None] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Many at once are quicker than each alone."""
        fresh = set(paths) - self._asked
        self._asked |= fresh
        found = read_each(self._snapshot, self._store, fresh, self._outliner)
        self._blocks |= {path: _bounded(blocks) for path, blocks in found.items() if blocks is not None}

    def spelling(self, name: str, paths: Collection[str]) -> list[str]:
        """Leaves out files whose text lacks a word of the name, which costs far less than outlining them."""
        words = self._words
        if fresh := dict.fromkeys(path for path in paths if path not in words):
            outlined = filter(self._outliner, fresh)
            words |= fresh | read_each(self._snapshot, self._store, outlined, lambda _: _words)
        found = list(paths)
        for word in _words(name).split():
            whole = b" %b " % word
            found = [path for path in found if (held := words[path]) is None or whole in held]
        return found

    def __contains__(self, path: str) -> bool:
        if path not in self._asked:
            self.load([path])
        return path in self._blocks

    def __getitem__(self, path: str) -> list[Block]:
        """Empty for a file that has none."""
        return self._blocks[path] if path in self else []

    def _outliner(self, path: str) -> Outliner | None:
        if is_template(path):
            return outline_whole
        return language_or_plain(path).outliner(path) if path in self._among else None


def _words(text: str) -> bytes:
    return b" %b " % b" ".join(set(text.encode().translate(ONLY_WORDS).split()))


def _bounded(blocks: list[Block]) -> list[Block]:
    if len(blocks) <= MAX_BLOCKS:
        return blocks
    return [("", "", " ".join(block[2] for block in blocks), hash(tuple(block[3] for block in blocks)))]
