"""Makes a suite's map from a whole run's traces. The tests wrote those, so they may name anything."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable

from reviews.engine.change import Snapshot, split_lines
from reviews.engine.config.suites import Suite
from reviews.engine.paths import all_folders
from reviews.engine.schema import TITLE_JOIN
from reviews.runner.recording.lines import MappedLines
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.shapes import bits_of, shapes_of, union
from reviews.runner.recording.store import OUTSIDE, FileRecord, SuiteMap, Summary
from reviews.runner.recording.traces import Trace

Name = tuple[str, str]


def settings_of(suite: Suite) -> str:
    return suite.model_dump_json(include=set(Suite.model_fields))


class MapBuilder:
    def __init__(self, record: SuiteRecord, snapshot: Snapshot) -> None:
        self._record, self._snapshot = record, snapshot
        self._by_title = {trace.test for trace in record.traces if trace.names}
        self._measures = tuple(sorted({ending for trace in record.traces for ending in trace.measures}))
        self._numbers: dict[Name, int] = {("", ""): 0}
        self._under: dict[Name, int] = defaultdict(int)  # the tests of each file, class and title
        self._milliseconds: dict[int, int] = defaultdict(int)
        self._results: dict[str, int] = defaultdict(int)
        self._lines: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))  # lines to tests
        self._readers: dict[str, int] = defaultdict(int)
        self._gaps = 0

    def build(self, repository: str, earlier: SuiteMap | None) -> tuple[Summary, dict[str, FileRecord]]:
        self._add_cases(earlier)
        self._add_traces(self._record.traces)
        records = self._records()
        unfinished = self._results["failed"] | self._results["not_run"]
        if earlier and unfinished:
            self._keep_earlier(earlier, unfinished, records)
        sizes = _sizes(records.values())
        summary = Summary(
            repository,
            self._record.suite.name,
            settings_of(self._record.suite),
            self._snapshot.commit,
            time.time(),
            self._snapshot.files,
            [(*name, self._milliseconds[n], sizes[n]) for name, n in self._numbers.items()],
            self._measures,
            {path for path, record in records.items() if record.shapes},
            {path for path, record in records.items() if record.readers},
            self._gaps | self._results["not_run"],
            self._results["failed"],
            self._results["skipped"],
            self._record.seconds,
        )
        return summary, records

    def _name(self, path: str, title: str) -> Name:
        """A test's parameters are left out: they may differ from run to run, or hold a secret."""
        return path, title.partition("[")[0] if path in self._by_title else ""

    def _add_cases(self, earlier: SuiteMap | None) -> None:
        cases = [case for case in self._record.cases.values() if case.path in self._snapshot.files]
        broken = {self._name(*case.name) for case in cases if case.result in ("failed", "not_run")}
        for case in cases:
            number = self._add_test(self._name(*case.name))
            self._milliseconds[number] += max(case.duration_ms or 0, 0)
            self._results[case.result] |= 1 << number
        # A file or a class that failed to load had no test to report.
        for path, title, milliseconds, _ in earlier.summary.tests if earlier else ():
            if (path, title) not in self._numbers and not broken.isdisjoint(_groups(path, title)):
                number = self._add_test((path, title))
                self._milliseconds[number] = milliseconds
                self._results["failed"] |= 1 << number
        if not cases or len(cases) < len(self._record.cases):  # an error that belongs to no file
            self._gaps |= OUTSIDE

    def _add_test(self, name: Name) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self._numbers)
            for group in _groups(*name):
                self._under[group] |= 1 << self._numbers[name]
        return self._numbers[name]

    def _add_traces(self, traces: Iterable[Trace]) -> None:
        files, traced = self._snapshot.files, 0
        folders = {folder or "./" for folder in all_folders(files)}
        for trace in traces:
            tests = self._under.get(self._name(trace.test, TITLE_JOIN.join(trace.names))) or OUTSIDE
            traced |= tests
            self._gaps |= tests if trace.gap else 0
            for path, lines in trace.lines.items():
                if path in files and path.endswith(self._measures):
                    self._lines[path][int(lines, 16)] |= tests
                elif path in files:  # a template has lines only while it is a changed file
                    self._readers[path] |= tests
            for path in trace.reads:
                if path in files or path in folders:
                    self._readers[path] |= tests
        self._gaps |= (self._results["passed"] | self._results["flaky"]) & ~traced

    def _records(self) -> dict[str, FileRecord]:
        texts = self._snapshot.texts(self._lines)
        records = {path: FileRecord([], [], readers) for path, readers in self._readers.items()}
        for path, patterns in self._lines.items():
            shapes = shapes_of(split_lines(texts.get(path, "")))
            tests, within = [0] * len(shapes), (1 << len(shapes)) - 1
            for lines, owners in patterns.items():
                for line in bits_of(lines >> 1 & within):
                    tests[line] |= owners
            # With no line to go by, as in an empty file, it counts as read.
            readers = self._readers.get(path, 0) | (0 if any(tests) else union(patterns.values()))
            records[path] = FileRecord(shapes, tests, readers)
        return records

    def _keep_earlier(self, earlier: SuiteMap, unfinished: int, records: dict[str, FileRecord]) -> None:
        """A test that ended early would otherwise lose the lines after its failure."""
        now = {
            number: 1 << self._numbers[path, title]
            for number, (path, title, *_) in enumerate(earlier.summary.tests)
            if unfinished >> self._numbers.get((path, title), 0) & 1
        }
        wanted = union(1 << number for number in now)

        def renumbered(tests: int) -> int:
            return union(now[number] for number in bits_of(tests & wanted))

        for path in (earlier.summary.executed | earlier.summary.read) if wanted else ():
            old = earlier.record(path)
            is_there = path in self._snapshot.files or path.endswith("/")
            if old and is_there and wanted & (old.readers | union(set(old.tests))):
                records[path] = self._joined(path, records.get(path), old, renumbered)

    def _joined(
        self, path: str, new: FileRecord | None, old: FileRecord, renumbered: Callable[[int], int]
    ) -> FileRecord:
        shapes, tests, readers = new or FileRecord([], [], 0)
        if old.shapes:
            shapes = shapes or shapes_of(self._snapshot.lines(path))
            carried = MappedLines(old, shapes).tests
            kept = {each: renumbered(each) for each in set(carried)}
            tests = [own | kept[each] for own, each in zip(tests or [0] * len(shapes), carried, strict=True)]
        return FileRecord(shapes, tests, readers | renumbered(old.readers))


def _groups(path: str, title: str) -> list[Name]:
    levels = title.split(TITLE_JOIN) if title else []
    return [(path, TITLE_JOIN.join(levels[:depth])) for depth in range(len(levels) + 1)]


def _sizes(records: Iterable[FileRecord]) -> dict[int, int]:
    """How many lines each test executes."""
    counts: dict[int, int] = defaultdict(int)
    for record in records:
        for tests in record.tests:
            counts[tests] += 1
    sizes: dict[int, int] = defaultdict(int)
    for tests, lines in counts.items():
        for number in bits_of(tests):
            sizes[number] += lines
    return sizes
