"""One test run's use of a repository's maps: whether each is current, and writing those that are not."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.runner.context import RunContext
from reviews.runner.recording.building import MapBuilder, settings_of
from reviews.runner.recording.documents import is_unread_document
from reviews.runner.recording.reach import drift
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.store import SuiteMap, write_map


def is_current(found: SuiteMap | None, suite: Suite, snapshot: Snapshot) -> bool:
    """Whether nothing has changed since it was recorded, but documents that its tests do not read."""
    if not found or found.summary.settings != settings_of(suite):
        return False
    return all(is_unread_document(found, path, snapshot) for path in drift(found, snapshot))


def keep_maps(
    context: RunContext, records: Iterable[SuiteRecord], maps: Mapping[str, SuiteMap], suites: Collection[str]
) -> None:
    """`records` are of runs that recorded every file. `suites` are all that the repository has."""
    for record in records:
        if record.is_whole and record.cases:
            builder = MapBuilder(record, context.change.head)
            try:
                write_map(*builder.build(context.options.map_name, maps.get(record.suite.name)), suites)
            except (OSError, sqlite3.Error) as error:
                cause = getattr(error, "strerror", None) or error
                context.note(f"The map of {record.suite.name} could not be kept: {cause}.")
