"""Signals about the tests themselves."""

import re
from collections.abc import Iterator

from reviews.engine.languages.testing.records import MARKS
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.code_lines import added, all_added, removed
from reviews.engine.signals.edited_tests import TestVersion, read_edit
from reviews.engine.signals.hits import Hit

RUNNER_CONFIG = re.compile(
    r"(?:^|/)(?:(?:playwright|jest|vitest|cypress|karma)\.(?:config|conf|workspace)\.\w+"
    r"|pytest\.ini|\.coveragerc"
    r"|\.mocharc\.\w+|\.nycrc|\.?codecov\.yml)$"
)
SHARED_CONFIG = re.compile(
    r"^\.github/workflows/|(?:^|/)(?:\.gitlab-ci\.yml|tox\.ini|setup\.cfg|pyproject\.toml|package\.json)$"
)
TEST_SETTING = re.compile(
    r"\b(?:test|pytest|jest|vitest|playwright|addopts|testpaths|retries|timeout|grep"
    r"|fail[_-]under)\b(?![-/\"])"
    r"|\"test[\w:-]*\":|coverageThreshold|testIgnore|continue-on-error"
)


def suite_hits(file: FileScope) -> Iterator[Hit]:
    if file.file_class == "test" and (edit := read_edit(file)):
        yield from _in_test(file, *edit)
    is_runner_config = RUNNER_CONFIG.search(file.path)
    if is_runner_config or SHARED_CONFIG.search(file.path):
        for hunk in file.behavioural_hunks:
            for line in (*added(file, hunk), *removed(file, hunk)):
                if line.plain.strip() and (is_runner_config or TEST_SETTING.search(line.plain)):
                    detail = f"A test setting changed: {line.plain.strip()}"
                    yield Hit("test_config_changed", file.path, line.anchor, detail, 3)
                    break


def _in_test(file: FileScope, old: TestVersion, new: TestVersion) -> Iterator[Hit]:
    for line in new.on(all_added(file), *MARKS):
        yield Hit("test_disabled", file.path, line.anchor, f"Tests are left out: {line.plain.strip()}", 5)
    for hunk in file.behavioural_hunks:
        gone = list(old.on(removed(file, hunk), "assertion"))
        if len(gone) > len(new.on(added(file, hunk), "assertion")):
            detail = f"An assertion is gone: {gone[0].plain.strip()}"
            yield Hit("assertion_removed", file.path, gone[0].anchor, detail, 4)
