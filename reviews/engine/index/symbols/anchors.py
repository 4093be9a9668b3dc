"""Where to cite what is no longer there."""

import re

from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import RemovedName, Use
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.scope.records import FileScope, Hunk

NEARBY_LINES = 50  # in which a new name is sought


def anchor(hunk: Hunk, old_line: int) -> int:
    """The citable line that stands where a removed line stood."""
    return hunk.anchors[min(max(old_line - hunk.old_start, 0), len(hunk.anchors) - 1)]


class RemovalLocator:
    """Where in its changed lines a file lost each name."""

    def __init__(self, file: FileScope, base: Modules, head: Modules) -> None:
        self._file = file
        self._exports = base[file.path].exports
        self._new_names = head[file.path].exports.keys() - self._exports.keys()
        self._hunks = {number: hunk for hunk in file.hunks for number, _ in hunk.removed_lines()}
        old = read_definitions(file.path, file.old_text).top_level if file.status == "modified" else []
        self._starts = {each.name: each.line for each in reversed(old) if each.line in self._hunks}
        self._mentions: dict[str, int] = {}
        for number in sorted(self._hunks, key=lambda number: "export" not in file.old_lines[number - 1]):
            for word in re.findall(r"[\w$]+", file.old_lines[number - 1]):
                self._mentions.setdefault(word, number)

    def describe(self, name: str, uses: list[Use]) -> RemovedName:
        file = self._file
        removed = RemovedName(
            name, file.path, file.hunks[0].anchors[0] if file.hunks else 0, tuple(sorted(set(uses)))
        )
        if file.status != "modified" or not self._hunks:
            return removed
        line = (
            self._starts.get(self._exports.get(name, name))
            or self._mentions.get(name)
            or next(iter(self._hunks))
        )
        hunk, before = self._hunks[line], file.old_lines[line - 1].partition(name)[0]
        index = line - hunk.old_start
        for at in sorted(
            range(max(index - NEARBY_LINES, 0), min(index + NEARBY_LINES, len(hunk.added))),
            key=lambda at: abs(at - index),
        ):
            word = (
                re.match(r"[\w$]+", hunk.added[at][len(before) :])
                if hunk.added[at].startswith(before)
                else None
            )
            if word and word[0] in self._new_names:
                return removed._replace(line=hunk.new_start + at, renamed_to=word[0])
        return removed._replace(line=anchor(hunk, line))
