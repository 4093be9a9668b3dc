"""A repository's maps during one test run: whether they are current, and writing those that are not."""

import re
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence

from reviews.engine.analysis import Analysis
from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.engine.index.classes import classify
from reviews.engine.paths import extension, folders_above
from reviews.runner.context import RunContext
from reviews.runner.dependencies.node import lifecycle_steps
from reviews.runner.manifests import folders_up
from reviews.runner.recording.building import MapBuilder, settings_of
from reviews.runner.recording.reach import drift, listing_of
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.store import SuiteMap, write_map

ONLY_DOCUMENTS = (
    "No test ran, because only documents changed, and the last whole run showed that no test reads them."
)
UNRECORDED = ("command", "go")


class Maps:
    def __init__(self, context: RunContext, by_suite: Mapping[str, SuiteMap]) -> None:
        self._context, self._by_suite, self._head = context, by_suite, context.change.head

    def of(self, suites: Iterable[Suite]) -> dict[str, SuiteMap]:
        return {suite.name: self._by_suite[suite.name] for suite in suites if suite.name in self._by_suite}

    def are_due(self, suites: Iterable[Suite]) -> bool:
        """Whether a whole run of these suites should record every file."""
        options, recorded = self._context.options, (s for s in suites if s.framework not in UNRECORDED)
        return bool(options.keeps_map and options.map_name) and not all(map(self._is_current, recorded))

    def keep(self, records: Iterable[SuiteRecord], suites: Collection[str]) -> None:
        """`suites` are all that the repository has."""
        context = self._context
        for record in records if context.tracing and context.tracing.everything else ():
            if self._is_worth_keeping(record):
                name, builder = record.suite.name, MapBuilder(record, self._head)
                try:
                    write_map(*builder.build(context.options.map_name, self._by_suite.get(name)), suites)
                except (OSError, sqlite3.Error) as error:
                    cause = getattr(error, "strerror", None) or error
                    context.note(f"The map of {name} could not be kept: {cause}.")

    def _is_worth_keeping(self, record: SuiteRecord) -> bool:
        """After an error outside the test files, an older map knows more."""
        is_orderly = all(path in self._head.files for path, _ in record.cases)
        if not (record.is_whole and record.cases) or record.suite.framework in UNRECORDED:
            return False
        return is_orderly or record.suite.name not in self._by_suite

    def spare_every_test(self, analysis: Analysis, suites: Sequence[Suite]) -> bool:
        """Whether the change is only to documents, and sure to mean nothing to these suites."""
        paths = {path for edit in self._context.change.paths for path in (edit.path, edit.old_path)}
        if not (paths and suites) or analysis.scope.behavioural_files or analysis.tests_at_risk:
            return False
        return all(
            self._is_current(suite)
            and not (found := self._by_suite[suite.name]).summary.gaps
            and not _has_unrecorded_steps(suite, self._head)
            and all(_is_unread_document(found, path, self._head) for path in paths)
            for suite in suites
        )

    def _is_current(self, suite: Suite) -> bool:
        """Whether nothing has changed since it was recorded, but documents that its tests do not read."""
        found = self._by_suite.get(suite.name)
        if not found or found.summary.settings != settings_of(suite):
            return False
        return all(_is_unread_document(found, path, self._head) for path in drift(found, self._head))


def _is_unread_document(suite: SuiteMap, path: str, snapshot: Snapshot) -> bool:
    """A test may check that a file exists, which is not recorded, so a removed one counts as read."""
    read = suite.summary.read
    if classify(path) != "docs" or path not in snapshot.files or path in suite.test_files:
        return False
    if not read.isdisjoint((path, listing_of(suite, path), *folders_above(path))):
        return False
    # A tool that finds documents by a pattern, as for doctests, would find a new one too.
    return path in suite.summary.tree or all(extension(other) != extension(path) for other in read)


def _has_unrecorded_steps(suite: Suite, snapshot: Snapshot) -> bool:
    """Any of them could make something of a document for the tests."""
    if suite.setup or suite.build or suite.prepare or any(service.command for service in suite.services):
        return True
    is_script = re.search(r"&&|[;|\n]", suite.command)
    return bool(is_script or any(lifecycle_steps(snapshot, root) for root in folders_up(suite.folder)))
