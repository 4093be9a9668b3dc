"""Finds the tests that a change silences, by what the base ran and the head did not."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from reviews.engine.analysis import Analysis
from reviews.engine.index.classes import classify
from reviews.engine.languages.registry import grammar_of
from reviews.engine.schema import TITLE_JOIN, TestCase
from reviews.engine.silenced.claims import How, Silenced
from reviews.engine.silenced.removals import Removals, lost_lines
from reviews.engine.silenced.sources import (
    TestSource,
    helpers_check_less,
    is_rewritten_as,
    read_tests,
    source_of,
)
from reviews.engine.weakening import checks_less
from reviews.runner.checkouts import WHOLE_SUITE
from reviews.runner.manifests import is_within, read_manifest, table
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.results import Target
from reviews.runner.silenced.rerun import BaseVersionRun
from reviews.runner.suite_run import SuiteRunner

SETTINGS = re.compile(
    r"(?:^|/)(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|manage\.py"
    r"|(?:jest|vitest|vite|playwright)\.(?:[\w-]+\.)?(?:config|workspace)\.\w+)$"
)
# Files that hold more than the tool's settings, and where those are.
SECTIONS = {"pyproject.toml": ("tool", "pytest"), "package.json": ("jest",)}


class SilencedTests:
    """Of one suite, once its tests have run. Paths are the head's, except for files that it lacks."""

    def __init__(
        self, runner: SuiteRunner, analysis: Analysis, base_files: Sequence[str], results: Sequence[TestCase]
    ) -> None:
        """`base_files` are the suite's test files on the base. `results` are those of every suite."""
        self.runner, self.analysis, self.change = runner, analysis, runner.context.change
        self.base_files = base_files
        self._is_command = runner.suite.framework == "command"
        self.missing: list[str] = []
        self._now: dict[str, dict[str, TestCase]] = {}
        for case in sorted(results, key=lambda case: case.suite == runner.suite.name):
            self._now.setdefault(case.path, {})[case.title] = case
        self._edited = {changed.path: changed for changed in self.change.paths}
        self._old_tests = cache(lambda path: read_tests(path, self._old_text(path)))
        self._new_tests = cache(lambda path: read_tests(path, self.change.head.text(path) or ""))
        self._has_weaker_helpers = cache(
            lambda path: helpers_check_less(path, self._old_text(path), self.change.head.text(path) or "")
        )
        self._settings = [path for path in self._edited if self._holds_settings(path)]
        self._support = [
            path
            for path, changed in self._edited.items()
            if changed.status != "added"
            and classify(changed.old_path) == "test"
            and changed.old_path not in base_files
        ]

    def find(self, suspects: Sequence[Target]) -> list[Silenced]:
        passing = self.runner.base.passing(suspects)
        if passing is None:
            problem = self.runner.base.problem
            self.missing.append(f"The base could not tell whether the change silences a test. {problem}")
            return []
        causes = (*self._settings, *self._support)
        found = [
            Silenced(path, title, how, causes=causes, lines=self._old_lines(path, title))
            for path, title in passing
            if (how := self._how(path, title))
        ]
        found = self._without_rewritten(found, set(passing))
        # Only its report says which files are a command's tests.
        reported = {test.path for test in found} if self._is_command else set()
        tests = [
            path
            for path in self._edited
            if path in reported or self.runner.base.old_path(path) in self.base_files
        ]
        restored = [[*tests, *self._support, *self._settings]]
        if (self._support or self._settings) and not self._weakened_helpers():
            restored.append(tests)  # the change may have had good reason to alter their fixtures
        rerun = BaseVersionRun(self.runner.base, Removals(self.change, self.analysis.scope), self._support)
        for paths in restored:
            found = rerun.not_passing(found, paths) if found else []
        self.missing += rerun.missing
        return found

    def _old_text(self, path: str) -> str:
        return self.change.base.text(self.runner.base.old_path(path)) or ""

    def _old_lines(self, path: str, title: str) -> range:
        source = source_of(self._old_tests(path), title)
        return source.test.lines if source else range(0)

    def _holds_settings(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        own = self.runner.suite.folder
        if path in self._sources_of_altered_settings():
            return True
        if not (is_within(path, own) or is_within(own, folder)):
            return False
        if keys := SECTIONS.get(name):
            old, new = (
                table(read_manifest(side, path), *keys) for side in (self.change.base, self.change.head)
            )
            return old != new
        script = posixpath.relpath(path, own or ".")
        is_its_script = self._is_command and {script, f"./{script}"} & {*self.runner.suite.command.split()}
        return bool(is_its_script or SETTINGS.search(path))

    def _sources_of_altered_settings(self) -> list[str]:
        """Each side's detected suite is read from its own CI files and scripts, which can deselect a test."""
        head, base = self.runner.suite, self.runner.base.checkouts.base_suite
        deciding = {"command", "config", "env", "build", "prepare"}
        if head.model_dump(include=deciding) == base.model_dump(include=deciding):
            return []
        return [path for side in (head, base) if isinstance(side, DetectedSuite) for path in side.sources]

    def suspects(self) -> list[Target]:
        """The files of which it takes the base's results to know that the head ran all their tests."""
        runner, renamed = self.runner, {changed.old_path: path for path, changed in self._edited.items()}
        if runner.results.is_whole and (self._settings or self._support_is_suspect() or self._lost_a_file()):
            return [WHOLE_SUITE]
        own = {path for path in runner.results.reported_files if not runner.base.is_new(path)}
        paths = own | {renamed.get(path, path) for path in self.base_files}
        suspects = [path for path in sorted(paths) if self._is_suspect(path)]
        is_edited = any(path in self._edited for path in suspects)
        if (is_edited and not runner.results.names_files()) or not all(map(self._is_file, suspects)):
            return [WHOLE_SUITE]  # its report names packages or classes, so no file's tests can be picked
        return [*map(Target, suspects)]

    def _is_file(self, path: str) -> bool:
        return path in self.change.head.files or path in self._edited

    def _lost_a_file(self) -> bool:
        """A command's tests may have any name."""
        gone = (changed.old_path for changed in self.change.paths if changed.status in ("removed", "renamed"))
        return self._is_command and any(is_within(path, self.runner.suite.folder) for path in gone)

    def _support_is_suspect(self) -> bool:
        """A base class or a helper may hold tests or checks for files that the change leaves alone."""
        own = (path for path in self._support if is_within(path, self.runner.suite.folder))
        return any(
            self._checks_less(path) or self._old_tests(path).keys() - self._new_tests(path) for path in own
        )

    def _checks_less(self, path: str) -> bool:
        new = self.change.head.text(path)
        return bool(grammar_of(path) and new is not None and checks_less(path, self._old_text(path), new))

    def _is_suspect(self, path: str) -> bool:
        now = self._now.get(path, {})
        if path in self._edited:
            old, new = self._old_text(path), self.change.head.text(path) or ""
            if lost_lines(old, new) or any(self._is_weakened(path, title) for title in self._old_tests(path)):
                return True
        elif not (now or self.runner.results.is_whole):
            return False
        ran = {title.rpartition(TITLE_JOIN)[2].partition("[")[0] for title in now}
        known = self.analysis.impact.inventory.get(path)
        written = (each.title.partition("[")[0] for each in (known.titles if known else ()))
        is_short = "" not in now and any(
            title not in ran and not re.search(r"[$%\\]", title) for title in written
        )
        return not now or is_short or any(case.result == "skipped" for case in now.values())

    def _how(self, path: str, title: str) -> How | None:
        now = self._now.get(path, {})
        if case := now.get(title):
            is_weakened = case.result == "passed" and self._is_weakened(path, title)
            return "skipped" if case.result == "skipped" else "weakened" if is_weakened else None
        groups = (case for name, case in now.items() if not name or title.startswith(name + TITLE_JOIN))
        if group := next(groups, None):  # if its file or class failed, that has been said
            return "skipped" if group.result == "skipped" else None
        is_partial = (
            path in self.runner.results.asked
            and self.runner.results.asked[path].titles
            and not self.runner.results.is_whole
        )
        return None if is_partial else "removed"

    def _is_weakened(self, path: str, title: str) -> bool:
        if not self._is_file(path):  # any edited test file may hold it
            tests = (each for each in self._edited if self.runner.base.old_path(each) in self.base_files)
            if any(self._is_weakened(each, title) for each in tests):
                return True
        if path in self._edited:
            old, new = source_of(self._old_tests(path), title), source_of(self._new_tests(path), title)
            if old and new and (new.hides > old.hides or old.test.text != new.test.text):
                return new.hides > old.hides or checks_less(path, old.test.text, new.test.text)
            if self._has_weaker_helpers(path):
                return True
        return bool(self._weakened_helpers()) and self.runner.results.is_reached(path)

    def _weakened_helpers(self) -> list[str]:
        return self.change.head.once("weakened helpers", lambda: [*filter(self._checks_less, self._support)])

    def _without_rewritten(self, found: list[Silenced], passing: set[tuple[str, str]]) -> list[Silenced]:
        """A test that was moved, renamed, or given other parameters lives on under its new title."""
        new = [
            (path, title, source_of(self._new_tests(path), title))
            for path in self._edited
            for title, case in self._now.get(path, {}).items()
            if case.result != "skipped" and (path, title) not in passing and self._is_added(path, title)
        ]
        families = Counter(_family(path, title, source) for path, title, source in new)
        successors = {(path, source.title): source.test for path, _, source in new if source}
        kept = []
        for test in found:
            source = source_of(self._old_tests(test.path), test.title)
            family = _family(test.path, test.title, source)
            if test.how == "removed" and families[family]:
                families[family] -= 1
            elif not (
                test.how == "removed"
                and source
                and any(
                    place != (test.path, source.title) and is_rewritten_as(test.path, source.test, successor)
                    for place, successor in successors.items()
                )
            ):
                kept.append(test)
        return kept

    def _is_added(self, path: str, title: str) -> bool:
        """The base was not asked about every edited file, so its source has to tell."""
        return title not in self._old_tests(path)


def _family(path: str, title: str, source: TestSource | None) -> tuple[str, str, bool]:
    """The same for every case that one test with parameters makes."""
    return (path, source.title, True) if source else (path, title.rpartition(TITLE_JOIN)[0], False)
