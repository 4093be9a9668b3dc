"""Finds the changed line that made an edit: by the edit's words, or else by what ran."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from reviews.engine.differences.captured import Capture
from reviews.engine.differences.edits import Edit
from reviews.engine.differences.places import is_html
from reviews.engine.differences.varying import masked, tokens
from reviews.engine.index.classes import is_template, runs_in_browser
from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.claims import changed_line
from reviews.engine.schema import CodeRef
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk

STYLE_ENDINGS = (".css", ".scss", ".sass", ".less", ".styl")
MAX_HUNKS_OF_WORD = 50  # a commoner word points nowhere


class Cause(NamedTuple):
    line: CodeRef
    hunk: int  # its number in the change
    words: frozenset[str] = frozenset()  # the edit's own that it wrote or removed: text, and not data
    hints: frozenset[str] = frozenset()  # likewise, of the markup about them


class Ran(NamedTuple):
    hunks: frozenset[int] = frozenset()  # whose lines ran, or whose template was drawn
    knows_templates: bool = False


class _Hunk(NamedTuple):
    file: FileScope
    hunk: Hunk
    added: frozenset[str]
    removed: frozenset[str]


def _words(lines: Iterable[str]) -> frozenset[str]:
    return frozenset(word for line in lines for word in tokens(masked(line[:2000])))


class Causes:
    def __init__(self, scope: ChangeScope) -> None:
        files = (file for file in scope.files if file.file_class not in ("test", "lockfile", "generated"))
        self._scope = ChangeScope(tuple(files))
        self._hunks = [
            _Hunk(file, hunk, _words(hunk.added), _words(hunk.removed))
            for file in self._scope.files
            for hunk in file.behavioural_hunks or (file.hunks if is_template(file.path) else ())
        ]
        self._of_file: dict[str, list[int]] = defaultdict(list)
        self._with_word: dict[str, list[int]] = defaultdict(list)
        for number, each in enumerate(self._hunks):
            self._of_file[each.file.path].append(number)
            for word in each.added | each.removed:
                self._with_word[word].append(number)
        self._found: dict[tuple[object, ...], Cause | None] = {}

    def is_in_change(self, word: str) -> bool:
        return word in self._with_word

    def text_of(self, path: str) -> str:
        """All that changed in the file."""
        hunks = (self._hunks[number].hunk for number in self._of_file.get(path, ()))
        return " ".join(
            tokens(" ".join(line for hunk in hunks for line in (*hunk.removed, "+", *hunk.added)))
        )

    def ran(self, base: Capture, head: Capture) -> Ran:
        reads = {*base.reads, *head.reads}
        hunks = {number for path in reads for number in self._of_file.get(path, ())}
        for path in head.lines.keys() | base.lines.keys():
            before, after = (int(side.lines.get(path, "0"), 16) for side in (base, head))
            for number in self._of_file.get(path, ()):
                hunk = self._hunks[number].hunk
                removed = before >> hunk.old_start & ((1 << len(hunk.removed)) - 1)
                if removed or any(after >> line & 1 for line in hunk.anchors):
                    hunks.add(number)
        return Ran(frozenset(hunks), bool(reads) and (is_html(head) or head.kind == "mail"))

    def of_edit(self, edit: Edit, ran: Ran, address: str) -> Cause | None:
        if edit.identity[:1] == ("console",):  # no lines are traced in a browser
            scripts = (n for n, each in enumerate(self._hunks) if runs_in_browser(each.file.path))
            ran = ran._replace(hunks=ran.hunks.union(scripts))
        asked = edit.gone, edit.came, edit.hints, edit.kind, ran, address
        if asked not in self._found:
            self._found[asked] = self._by_words(edit, ran) or self._by_running(edit, ran, address)
        return self._found[asked]

    def of_words(self, edit: Edit) -> Cause | None:
        return self._by_words(edit, Ran())

    def of_files(self, paths: Iterable[str], names: frozenset[str]) -> Cause | None:
        """Their first hunk, or the one with most of these names."""
        if not (numbers := [number for path in paths for number in self._of_file.get(path, ())]):
            return None
        best = max(numbers, key=lambda n: len(names & (self._hunks[n].added | self._hunks[n].removed)))
        return self._cause(best, names)

    def of_page(self, page: Destination) -> Cause | None:
        if not self._scope.files:
            return None
        line = changed_line(self._scope, page)
        numbers = self._of_file.get(line.file, ())
        return Cause(line, next((n for n in numbers if line.line in self._hunks[n].hunk.anchors), -1))

    def _by_words(self, edit: Edit, ran: Ran) -> Cause | None:
        scores: Counter[int] = Counter()
        for words, side in ((edit.came, 0), (edit.gone, 1), (edit.hints, 2)):
            for word in filter(_is_word, words):
                numbers = self._with_word.get(word, ())
                for number in numbers if len(numbers) <= MAX_HUNKS_OF_WORD else ():
                    is_in = word in self._hunks[number].added, word in self._hunks[number].removed
                    if is_in[0] != is_in[1] and (side == 2 or is_in[side]):
                        scores[number] += (100 if side == 2 else 600) // len(numbers)
                    elif side < 2 and is_in[side]:
                        scores[number] += 100 // len(numbers)
        ranked = sorted(scores, key=lambda n: (-scores[n] * (2 if n in ran.hunks else 1), n))
        likely = [number for number in ranked if self._could_cause(number, edit, ran)]
        for number in likely[:5]:
            if words := self._literal_words(edit, self._hunks[number]):
                hints = edit.hints & self._hunks[number].added
                return self._cause(number, edit.came | edit.hints, words)._replace(hints=hints)
        number = next((number for number in likely if number in ran.hunks), -1)
        return self._cause(number, edit.came | edit.hints) if number >= 0 else None

    def _could_cause(self, number: int, edit: Edit, ran: Ran) -> bool:
        """A constant's line ran on import, so that any changed code may have written the words."""
        file = self._hunks[number].file
        if number in ran.hunks:
            return True
        is_undrawn = ran.knows_templates and is_template(file.path)
        return not (is_undrawn or file.path.endswith(STYLE_ENDINGS) or file.file_class == "migration") and (
            file.file_class != "docs" and edit.kind != "error"
        )

    def _literal_words(self, edit: Edit, hunk: _Hunk) -> frozenset[str]:
        came, gone = edit.came & hunk.added, edit.gone & hunk.removed
        found, wanted = ([*filter(_is_word, words)] for words in (came | gone, edit.came | edit.gone))
        if not any(map(_is_word, (came - hunk.removed) | (gone - hunk.added))):
            return frozenset()
        # Small numbers stand in any code, so they have to fit on both sides.
        if all(word.isdigit() for word in found) and len(found) < max(len(wanted), 2):
            return frozenset()
        if len(found) < min(3, len(wanted) / 3):
            return frozenset()
        return frozenset({*(f"+{word}" for word in came), *(f"-{word}" for word in gone)})

    def _by_running(self, edit: Edit, ran: Ran, address: str) -> Cause | None:
        """A body comes from a template sooner than from code; a status or a query does not."""
        address = re.sub("^[A-Z]+ (?=/)", "", address)  # every route's line has the word `get`
        if not ran.hunks:
            return None if edit.spot else self.of_page(Destination(address))
        names = frozenset(filter(_is_word, tokens(address)))

        def fit(number: int) -> tuple[bool, int, int]:
            each = self._hunks[number]
            is_likely = is_template(each.file.path) == (edit.kind in ("text", "element", "markup", "mail"))
            return is_likely, len(names & (each.added | each.removed)), -number

        return self._cause(max(ran.hunks, key=fit), names)

    def _cause(self, number: int, names: frozenset[str], words: frozenset[str] = frozenset()) -> Cause:
        file, hunk, *_ = self._hunks[number]
        names = frozenset(filter(_is_word, names))
        lines = [*hunk.added_lines()][:200] or [(hunk.anchors[0], "")]
        line, _ = max(lines, key=lambda line: len(names.intersection(tokens(line[1][:2000]))))
        return Cause(CodeRef(file=file.path, line=line), number, words)


def _is_word(token: str) -> bool:
    return token[0].isalnum() or len(token) > 1
