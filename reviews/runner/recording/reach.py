"""What a map says of a change: the tests that execute or read it, and the files that it cannot judge."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reviews.engine.change import Change, ChangedPath, Snapshot
from reviews.engine.index.classes import classify, is_template
from reviews.engine.paths import folder_of
from reviews.runner.recording.lines import MappedLines, with_loading_apart
from reviews.runner.recording.shapes import edits, shapes_of, union
from reviews.runner.recording.store import OUTSIDE, FileRecord, SuiteMap

FEW_LOADERS = 3  # test files; too few to be worth telling apart


class Hit(NamedTuple):
    path: str
    line: int  # in the head; 0 if the tests read the file
    tests: int


class Place(NamedTuple):
    side: Snapshot
    path: str
    line: int


class FileReach(NamedTuple):
    hits: list[Hit]
    on_import: list[Place]  # the changed lines that may act on import
    is_unseen: bool  # for any other reason


def loaders_of(suite: SuiteMap, path: str) -> int:
    """The test files that each load this module for themselves. None if they share it, or are few."""
    record = suite.record(path)
    tests = union(record.tests) if record and path not in suite.test_files else 0
    return 0 if tests & OUTSIDE or suite.has_titles or tests.bit_count() <= FEW_LOADERS else tests


def reach_of(suite: SuiteMap, change: Change, edit: ChangedPath, loading_apart: bool = False) -> FileReach:
    record = suite.record(edit.old_path) or suite.record(edit.path)
    readers = readers_of(suite, edit.path, edit.old_path, is_listed=edit.status != "modified")
    hits = [Hit(edit.path, 0, readers & ~OUTSIDE)] if readers & ~OUTSIDE else []
    is_edit = edit.status == "modified" and edit.old_mode == edit.new_mode
    if not (record and record.shapes):
        # Only a template is seen each time that it is used: data may be read once, and kept.
        is_seen = is_edit and hits and is_template(edit.path) and not readers & OUTSIDE
        return FileReach(hits, [], not is_seen)
    old, new = shapes_of(change.base.lines(edit.old_path)), shapes_of(change.head.lines(edit.path))
    if not (is_edit and (runs := edits(old, new))):
        return FileReach([*hits, Hit(edit.path, 1, union(record.tests) & ~OUTSIDE)], [], True)
    on_import = []
    record = with_loading_apart(record) if loading_apart and loaders_of(suite, edit.path) else record
    sides = (change.base, MappedLines(record, old)), (change.head, MappedLines(record, new))
    for run in runs:
        found: dict[int, int] = {}
        for (side, mapped), lines in zip(sides, run, strict=True):
            for line in mapped.code_among(lines):
                tests = mapped.tests_of(line)
                if tests & OUTSIDE:
                    on_import.append(Place(side, edit.path, line + 1))
                found.setdefault(tests & ~OUTSIDE, (line if side is change.head else run[1].start) + 1)
        hits += [Hit(edit.path, line, tests) for tests, line in found.items() if tests]
    return FileReach(hits, on_import, bool(readers & OUTSIDE))


def readers_of(suite: SuiteMap, *paths: str, is_listed: bool) -> int:
    """With `is_listed`, also the tests that list its folder, or the nearest that the map knows."""
    places = [*paths, *(listing_of(suite, path) for path in paths if is_listed)]
    return union(record.readers for record in map(suite.record, places) if record)


def listing_of(suite: SuiteMap, path: str) -> str:
    folder = folder_of(path)
    while folder and folder not in suite.folders:
        folder = folder_of(folder[:-1])
    return folder or "./"


def drift(suite: SuiteMap, snapshot: Snapshot) -> list[str]:
    """The files that are not as they were recorded."""
    tree = suite.summary.tree
    return (
        [] if tree == snapshot.files else sorted({path for path, _ in tree.items() ^ snapshot.files.items()})
    )


def outdated_tests(suite: SuiteMap, change: Change, is_only_a_test: Callable[[str], bool]) -> int:
    """The tests that may now run other lines than were recorded. With OUTSIDE, any test may."""
    summary, head = suite.summary, change.head
    # The change's own edits are looked up by `reach_of`.
    paths = [path for path in drift(suite, head) if summary.tree.get(path) != change.base.files.get(path)]
    head.texts(path for path in paths if path in summary.executed)
    tests = 0
    for path in paths:
        record, is_edit = suite.record(path), path in summary.tree and path in head.files
        tests |= readers_of(suite, path, is_listed=not is_edit)
        if is_only_a_test(path) or (path in suite.test_files and path not in head.files):
            tests |= union(record.tests if record else ()) & ~OUTSIDE
        elif is_edit and record and record.shapes:
            tests |= _tests_of_edits(record, shapes_of(head.lines(path)))
        elif not (is_edit and (record or path.endswith(summary.measures))) and classify(path) != "docs":
            tests |= OUTSIDE
        if tests & OUTSIDE:
            break
    return tests


def _tests_of_edits(record: FileRecord, shapes: Sequence[int]) -> int:
    sides = MappedLines(record, record.shapes), MappedLines(record, shapes)
    return union(
        tests_of(mapped, lines)
        for run in edits(record.shapes, shapes)
        for mapped, lines in zip(sides, run, strict=True)
    )


def tests_of(mapped: MappedLines, lines: Iterable[int]) -> int:
    return union(map(mapped.tests_of, mapped.code_among(lines)))
