"""A constant or an import runs once, for all tests. Those that it matters to execute a line that names it."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import classify
from reviews.engine.languages.outline import DECORATED
from reviews.engine.languages.registry import language_or_plain
from reviews.runner.recording.lines import MappedLines
from reviews.runner.recording.reach import Hit, Place
from reviews.runner.recording.shapes import shapes_of
from reviews.runner.recording.store import OUTSIDE, SuiteMap

MAX_NAMES = 40
CONTINUES = re.compile(r"$|[\s)\]}#]|//|(?:else|elif|except|finally)\b")


class Uses:
    def __init__(self, suite: SuiteMap, head: Snapshot, reached: Collection[str]) -> None:
        """`reached` are the files that depend on the change."""
        self._suite, self._head, self._reached = suite, head, reached
        self._mapped = cache(self._map)

    def of(self, places: Iterable[Place]) -> tuple[list[Hit], bool]:
        """And whether that is all: a framework may use a class, or what is decorated, without naming it."""
        hits: list[Hit] = []
        pending = [(place, True) for place in places]
        names: set[str] = set()
        is_all = True
        for place, is_edited in pending:
            found = _names_at(*place)
            is_all &= bool(found) and len(names) < MAX_NAMES
            if not found and (mapped := self._mapped(place.side, place.path)) and is_edited:
                hits.append(Hit(place.path, place.line, mapped.tests_within(place.line - 1)))
            for name in found - names if len(names) < MAX_NAMES else ():
                names.add(name)
                for hit in self._mentions(name):
                    hits.append(hit._replace(tests=hit.tests & ~OUTSIDE))
                    if hit.tests & OUTSIDE:
                        pending.append((Place(self._head, hit.path, hit.line), False))
        hits = [hit for hit in hits if hit.tests]
        return hits, is_all and bool(hits)

    def _mentions(self, name: str) -> Iterable[Hit]:
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for path, text in self._head.texts(self._reached).items():
            if name not in text or not word.search(text) or not (record := self._suite.record(path)):
                continue
            if mapped := self._mapped(self._head, path):
                lines = (
                    n for n, line in enumerate(self._head.lines(path)) if name in line and word.search(line)
                )
                yield from (
                    Hit(path, line + 1, mapped.tests_of(line)) for line in lines if mapped.is_code(line)
                )
            else:
                yield Hit(path, 0, record.readers & ~OUTSIDE)

    def _map(self, side: Snapshot, path: str) -> MappedLines | None:
        record = self._suite.record(path)
        return MappedLines(record, shapes_of(side.lines(path))) if record and record.shapes else None


def _names_at(side: Snapshot, path: str, line: int) -> set[str]:
    """Those that the statement at the top of the file defines. None if it may act in any other way."""
    outliner = language_or_plain(path).outliner(path)
    if not outliner or classify(path) in ("config", "migration"):
        return set()
    statement = _statement(side.lines(path), line - 1)
    blocks = outliner(statement)
    is_plain = all(
        names and not owner and DECORATED not in words.split() for names, owner, words, _ in blocks
    )
    if not is_plain or re.match(r"@|(?:export )?(?:default )?class\b", statement):
        return set()
    return {name for block in blocks for name in block[0].split()}


def _statement(lines: Sequence[str], index: int) -> str:
    """With its last decorator."""
    start = next((n for n in range(index, 0, -1) if not CONTINUES.match(lines[n])), 0)
    end = next((n for n in range(index + 1, len(lines)) if not CONTINUES.match(lines[n])), len(lines))
    before = next((n for n in range(start - 1, -1, -1) if not CONTINUES.match(lines[n])), start)
    return "\n".join(lines[before if lines[before].startswith("@") else start : end])
