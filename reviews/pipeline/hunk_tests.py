"""The tests that execute a hunk: by the commit's own test run, or else by the stored map."""

from collections.abc import Collection
from functools import cache

from reviews.engine.change import Snapshot
from reviews.engine.coverage.counting import ChangedCode
from reviews.engine.hunk_links import FileHunk
from reviews.engine.schema import TestRun
from reviews.runner.options import RunOptions
from reviews.runner.recording.executing import tests_executing
from reviews.runner.recording.store import open_maps
from reviews.runner.results import Target


class HunkTests:
    def __init__(self, head: Snapshot, run: TestRun | None, options: RunOptions) -> None:
        self._head, self._options = head, options
        self._executed = run.executed if run else None
        self._ran_on_a_merge = bool(run and run.merged_with)
        self._code = cache(ChangedCode)

    def is_missed(self, part: FileHunk) -> bool:
        """Whether the run showed that no test gets there. A decorator may act without its function."""
        if not self._executed or not (missed := self._executed.of(part.file.path).missed):
            return False
        code = self._code(part.file)
        lines = code.by_hunk.get(part.hunk, [])
        return set(lines) <= set(missed) and any(code.statements[n].kind != "function" for n in lines)

    def only_declares(self, part: FileHunk) -> bool:
        """Such as an import that goes with other hunks."""
        code = self._code(part.file)
        return code.is_parsed and not code.by_hunk.get(part.hunk) and not part.hunk.is_deletion

    def of(self, part: FileHunk, reaching: Collection[str] = ()) -> list[Target] | None:
        """None if no record can tell. Of the test files `reaching` it, those that a map lacks are added."""
        file, hunk = part
        recorded = self._executed.of(file.path).hunks if self._executed else None
        if tests := next((each.tests for each in recorded or () if each.line == hunk.anchors[0]), None):
            # The base may have brought tests that the head lacks.
            targets = [
                Target(path, () if self._ran_on_a_merge else tuple(titles))
                for path, titles in tests.items()
                if path in self._head.files
            ]
            return targets or None
        code = self._code(file)
        if hunk not in code.by_hunk or not code.is_inside_functions(hunk):
            return None
        if not (mapped := tests_executing(self._options, self._head, file.path, code.by_hunk[hunk])):
            return None
        unmapped = self._unmapped(reaching)
        return [*(target for target in mapped if target.path not in unmapped), *map(Target, unmapped)]

    def _unmapped(self, paths: Collection[str]) -> list[str]:
        with open_maps(self._options.map_name) as maps:
            known = {
                path
                for suite in maps.values()
                if not suite.summary.gaps
                for path in suite.test_files.intersection(paths)
                if suite.summary.tree.get(path) == self._head.files.get(path)
            }
        return [path for path in paths if path not in known]
