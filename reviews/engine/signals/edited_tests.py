"""The assertions, skips and returns on the changed lines of a test file."""

import re
from collections.abc import Iterable
from functools import lru_cache

from reviews.engine.languages.comments import MaskedLines
from reviews.engine.languages.testing.reader import read_test_code
from reviews.engine.languages.testing.records import Statement, StatementKind
from reviews.engine.languages.testing.scan import SWITCHES_OFF, scan_test_code
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import CACHED_FILES, ChangedLine, all_added, new_side, old_side


class TestVersion:
    """One side of the edit."""

    def __init__(self, path: str, text: str, lines: MaskedLines) -> None:
        code = read_test_code(path, text)
        code = code if code.owners else scan_test_code(lines.plain, lines.code)
        self.owners = code.owners
        self._by_line = {(each.line, each.kind): each for each in code.statements}

    def on(self, lines: Iterable[ChangedLine], *kinds: StatementKind) -> dict[ChangedLine, Statement]:
        found = ((line, self._by_line.get((line.number, kind))) for line in lines for kind in kinds)
        return {line: statement for line, statement in found if statement}


@lru_cache(maxsize=CACHED_FILES)
def read_edit(file: FileScope) -> tuple[TestVersion, TestVersion] | None:
    """Before and after. None if a cheap look shows that it only adds to the tests, as most edits do."""
    may_stop_a_test = (
        SWITCHES_OFF.search(line.code) or (file.old_lines and re.search(r"return|def ", line.code))
        for line in all_added(file)
    )
    if not (any(hunk.removed for hunk in file.behavioural_hunks) or any(may_stop_a_test)):
        return None
    return (
        TestVersion(file.old_path, file.old_text, old_side(file)),
        TestVersion(file.path, file.new_text, new_side(file)),
    )
