"""Where to cite what is no longer there."""

import re

from reviews.engine.index.symbols.modules import Modules
from reviews.engine.index.symbols.records import RemovedName, Use
from reviews.engine.languages.definitions import read_definitions
from reviews.engine.scope.records import FileScope, Hunk


def anchor(hunk: Hunk, old_line: int) -> int:
    """The citable line that stands where a removed line stood."""
    return hunk.anchors[min(max(old_line - hunk.old_start, 0), len(hunk.anchors) - 1)]


class RemovalLocator:
    """Where in its changed lines a file lost each name."""

    def __init__(self, file: FileScope, base: Modules, head: Modules) -> None:
        self._file = file
        self._new_names = head[file.path].exports.keys() - base[file.path].exports.keys()
        self._hunks = {number: hunk for hunk in file.hunks for number, _ in hunk.removed_lines()}
        old = read_definitions(file.path, file.old_text).top_level if file.status == "modified" else []
        self._starts = {each.name: each.line for each in reversed(old) if each.line in self._hunks}
        self._mentions: dict[str, int] = {}
        for number in sorted(self._hunks, key=lambda number: "export" not in file.old_lines[number - 1]):
            for word in re.findall(r"[\w$]+", file.old_lines[number - 1]):
                self._mentions.setdefault(word, number)

    def describe(self, name: str, uses: list[Use]) -> RemovedName:
        file = self._file
        line, renamed_to = file.hunks[0].anchors[0] if file.hunks else 0, ""
        if file.status == "modified" and self._hunks:
            old_line = self._starts.get(name) or self._mentions.get(name) or next(iter(self._hunks))
            line = anchor(self._hunks[old_line], old_line)
            # A line in the same place that starts alike, up to a name that is new.
            start = file.old_lines[old_line - 1].partition(name)[0]
            word = re.match(rf"{re.escape(start)}([\w$]+)", "".join(file.new_lines[line - 1 : line]))
            renamed_to = word[1] if word and word[1] in self._new_names else ""
        return RemovedName(name, file.path, line, tuple(sorted(set(uses))), renamed_to)
