"""Which changed lines count, and what became of each. Reports and recorded runs both come through here."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from reviews.engine.index.classes import is_code, is_fixture, is_template
from reviews.engine.languages.comments import lines_of
from reviews.engine.languages.markup.tags import template_statements
from reviews.engine.languages.statements import Statement, read_statements
from reviews.engine.languages.uses import names_on
from reviews.engine.schema import FileLineCoverage
from reviews.engine.scope.records import ChangeScope, FileScope, Hunk

Hits = Mapping[int, bool]  # by line; nothing is known of any other line
ByLine = dict[int, Statement]


def measurable_files(scope: ChangeScope) -> list[FileScope]:
    return [
        file
        for file in scope.behavioural_files
        if file.file_class == "source" and file.kind == "file" and not is_fixture(file.path)
        if file.new_lines and file.behavioural_hunks
    ]


def is_executable(path: str) -> bool:
    """Styles and data are not. A report may show that a file of some other kind is."""
    return is_code(path) or is_template(path)


class ChangedCode:
    def __init__(self, file: FileScope) -> None:
        self.file = file
        statements = _statements(file.path, file.new_text)
        self.is_parsed = statements is not None
        self.statements = _plain_lines(file.path, file.new_text) if statements is None else statements

    @cached_property
    def by_hunk(self) -> dict[Hunk, list[int]]:
        """The lines that count. Imports and the like do only where nothing else in the file does."""
        found = {
            hunk: [line for line, _ in hunk.added_lines() if line in self.statements]
            or self._beside_removal(hunk)
            for hunk in self.file.behavioural_hunks
        }
        telling = {
            hunk: [line for line in lines if self.statements[line].kind != "declaration"]
            for hunk, lines in found.items()
        }
        return telling if any(telling.values()) else found

    def measure(self, hits: Hits, was_called: Callable[[int], bool | None] | None = None) -> FileLineCoverage:
        """`was_called` judges a function that is all on one line. Without it, the line's hit stands."""
        lines = sorted({line for lines in self.by_hunk.values() for line in lines})
        is_loaded = any(hits.values())
        fates: dict[Statement, bool | None] = {}
        for statement in {self.statements[line] for line in lines}:
            witnesses = list(statement.witnesses())
            fate = _any_hit(hits, witnesses or list(statement.lines))
            if statement.kind == "declaration" and not statement.parent and is_loaded:
                fate = True  # a compiler moves or drops imports
            elif fate and not witnesses and was_called:
                fate = was_called(statement.start)
            elif fate is None and _any_hit(hits, list(statement.lines)) is False:
                fate = False
            fates[statement] = fate
        hit, missed, unknown = (
            [line for line in lines if fates[self.statements[line]] is fate] for fate in (True, False, None)
        )
        return FileLineCoverage(
            file=self.file.path, hit=hit, missed=missed, unknown=unknown, on_import=self._on_import(hit, hits)
        )

    def is_inside_functions(self, hunk: Hunk) -> bool:
        """Whether only the tests that execute it can notice it. A decorator may keep a test from the body."""
        statements = [self.statements[line] for line in self.by_hunk[hunk]]
        old = [self._old[line] for line, _ in hunk.removed_lines() if line in self._old]
        has_body = any(each.in_function for each in statements)
        return has_body and all(map(_is_called, [*statements, *old]))

    def _on_import(self, hit: list[int], hits: Hits) -> list[int]:
        """But for constants that an executed function of the file uses."""
        outside = [line for line in hit if not _is_called(self.statements[line])]
        if not any(self.statements[line].name for line in outside):
            return outside
        ran = {each for each in set(self.statements.values()) if each.in_function}
        lines = {line for each in ran if _any_hit(hits, list(each.witnesses())) for line in each.lines}
        used = {name for name, _ in names_on(self.file.path, self.file.new_text, sorted(lines))}
        return [line for line in outside if self.statements[line].name not in used]

    @cached_property
    def _old(self) -> ByLine:
        return _statements(self.file.old_path, self.file.old_text) or {}

    def _beside_removal(self, hunk: Hunk) -> list[int]:
        """Removed code counts as one line: the statement that a test must reach to get to where it was."""
        gone = next((self._old[line] for line, _ in hunk.removed_lines() if line in self._old), None)
        if not gone or gone.kind == "declaration":
            return []
        for statement in _neighbours(gone):
            beside = [line for line in (hunk.old_end, hunk.old_start - 1) if line in statement.lines]
            for line in beside or sorted(statement.lines):
                if (now := self.file.kept_line(line)) and now in self.statements:
                    return [now]
        return []


def _is_called(statement: Statement) -> bool:
    """Whether it takes more than an import to run it."""
    return statement.in_function or statement.kind == "function"


def _neighbours(gone: Statement) -> Iterator[Statement]:
    """What is left of it, or of its block. A whole function that went leaves nothing to execute."""
    yield gone
    if gone.parent and gone.in_function:
        block = (each.children[:1] if each.kind == "idle" else [each] for each in gone.parent.children)
        others = [each for part in block for each in part if each.kind == "statement"]
        yield from (each for each in others if each.start > gone.start)
        yield from (each for each in reversed(others) if each.start < gone.start)
        yield from _neighbours(gone.parent)


def _any_hit(hits: Hits, lines: list[int]) -> bool | None:
    return max((hits[line] for line in lines if line in hits), default=None)


def _statements(path: str, text: str) -> ByLine | None:
    return template_statements(text) if is_template(path) else read_statements(path, text)


def _plain_lines(path: str, text: str) -> ByLine:
    return {
        number: Statement("statement", number, in_function=True, lines={number})
        for number, line in enumerate(lines_of(path, text).plain)
        if re.search(r"\w", line)
    }
