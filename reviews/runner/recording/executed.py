"""Which changed lines the tests executed. A line is missed only if nothing can have run it unseen."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import or_

from reviews.engine.coverage.counting import ChangedCode, is_executable, measurable_files
from reviews.engine.index.classes import is_template, runs_in_browser
from reviews.engine.index.inventory.read import read_inventory
from reviews.engine.paths import extension
from reviews.engine.schema import TITLE_JOIN, ExecutedHunk, FileLineCoverage, LineCoverage
from reviews.engine.scope.build import build_scope
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.wording import clip
from reviews.repos.facts_cache import open_facts
from reviews.repos.ranges import change_between
from reviews.runner.context import RunContext
from reviews.runner.recording.records import SuiteRecord
from reviews.runner.recording.traces import NODE_SOURCES, Trace

PYTHON = (".py",)
# The tests of any other tool may run code in any language.
SOURCES_OF = {
    **dict.fromkeys(("pytest", "django", "unittest"), PYTHON),
    **dict.fromkeys(("jest", "vitest", "mocha", "node"), NODE_SOURCES),
    "go": (".go",),
}
OTHER_TEMPLATES = "Only Django's and Jinja's templates are recorded."
MAX_NOTES = 5
MAX_NAMES = 5000  # of the tests and test files that are kept for all hunks together
MAX_TITLES = 10  # beyond this, the test file stands for them


def executed_lines(
    context: RunContext, scope: ChangeScope, records: Sequence[SuiteRecord]
) -> LineCoverage | None:
    files = [file for file in measurable_files(scope) if is_executable(file.path)]
    if not files or not any(trace.measures for record in records for trace in record.traces):
        return None
    run = _Run(context, records, [file.path for file in files])
    measured = [each for each in map(run.measure, files) if each.hit or each.missed or each.unknown]
    notes = [clip(context.mask(note), 200) for note in list(run.notes)[:MAX_NOTES]]
    return LineCoverage(measured_at="head", reports=[], recorded=True, files=measured, notes=notes)


class _Run:
    def __init__(self, context: RunContext, records: Sequence[SuiteRecord], paths: Sequence[str]) -> None:
        self.context, self.records = context, records
        self.notes: dict[str, None] = {}
        self._room = MAX_NAMES
        self._traces: dict[str, list[tuple[Trace, int]]] = {path: [] for path in paths}
        self._read: set[str] = set()
        self._doubts: dict[tuple[str, bool], tuple[list[str], list[str]]] = {}
        for trace in (trace for record in records for trace in record.traces):
            self._read.update(trace.reads)
            for path in trace.lines.keys() & self._traces.keys():
                self._traces[path].append((trace, int(trace.lines[path], 16)))
        self._merged = _merged_with_the_base(context, paths)

    def measure(self, file: FileScope) -> FileLineCoverage:
        code, merged = ChangedCode(file), self._merged.get(file.path)
        seen = _Seen(code, self._traces[file.path], merged)
        found = code.measure(seen.hits, seen.was_called)
        unseen, not_run = self._why_unsure(code, bool(seen.ran)) if found.missed else ([], [])
        self.notes |= dict.fromkeys([*unseen, *not_run])
        if unseen or not_run:
            unknown, unreached = sorted([*found.unknown, *found.missed]), [] if unseen else found.missed
            found = found.model_copy(update={"missed": [], "unknown": unknown, "unreached": unreached})
        is_exact = found.hit and self._room > 0 and not any(self._why_unsure(code, True))
        return found.model_copy(update={"hunks": [*self._hunks(code, seen)]}) if is_exact else found

    def _why_unsure(self, code: ChangedCode, has_run: bool) -> tuple[list[str], list[str]]:
        """Why a line may have run unseen, and why a test that would run it may not have had its turn."""
        path = code.file.path
        if path not in self.context.change.head.files:
            return [f"The base has moved {path}."], []
        if is_template(path) and not (has_run or "templates/" in path):
            return [OTHER_TEMPLATES], []
        if path in self._read and not has_run:
            return [f"{path} was read, but not seen to run."], []
        if has_run and not code.is_parsed:
            return [f"The statements of {path} could not be read."], []
        kind = ".py" if is_template(path) else f".{extension(path)}", is_template(path)
        if kind not in self._doubts:
            self._doubts[kind] = [*self._unseen(*kind)], [*self._not_run(kind[0])]
        return self._doubts[kind]

    def _unseen(self, suffix: str, is_page: bool) -> Iterator[str]:
        if not any(suffix in trace.measures for record in self.records for trace in record.traces):
            yield OTHER_TEMPLATES if is_page else f"No test recorded {suffix} files."
            return
        for record in self.records:
            name, traces = record.suite.name, record.traces
            in_browser = any(path in self._browser_tests for path, _ in record.cases)
            if in_browser and runs_in_browser(suffix):
                yield "Code that ran in a browser was not recorded."
            if not (record.cases and _may_run(record, suffix)):
                continue
            if not any(suffix in trace.measures for trace in traces):
                yield f"{name} did not record {suffix} files."
            elif any(service.command for service in record.suite.services):
                yield f"The services of {name} were not recorded."
            yield from (t.gap for t in traces if t.gap and suffix in (t.measures or [suffix]))

    def _not_run(self, suffix: str) -> Iterator[str]:
        if self.context.options.only_reached:
            yield "Only the reached tests ran."
            return
        modes = self.context.options.suite_modes
        yield from (f"{name} did not run here." for name, mode in modes.items() if mode != "run")
        for record in self.records:
            is_cut = any(c.result == "not_run" or c.failure == "setup" for c in record.cases.values())
            if _may_run(record, suffix) and (is_cut or not record.is_whole):
                yield f"Not every test of {record.suite.name} ran."
        if self._browser_tests - {path for record in self.records for path, _ in record.cases}:
            yield "Some browser tests did not run here."

    @cached_property
    def _browser_tests(self) -> set[str]:
        with open_facts() as facts:
            tests = read_inventory(self.context.change.head, facts).values()
        return {test.path for test in tests if test.is_spec and test.in_browser}

    @cached_property
    def _cases(self) -> set[tuple[str, str]]:
        return {name for record in self.records for name in record.cases}

    def _hunks(self, code: ChangedCode, seen: "_Seen") -> Iterator[ExecutedHunk]:
        """What runs on import, or outside any test, may matter to any test."""
        for hunk, lines in code.by_hunk.items():
            if not code.is_inside_functions(hunk) or self._room <= 0:
                continue
            witnesses = {line for each in {code.statements[n] for n in lines} for line in each.witnesses()}
            traces = seen.traces_with(witnesses)
            if not traces or not all(trace.test for trace in traces):
                continue
            titles: dict[str, set[str]] = {}
            for trace in traces:
                titles.setdefault(trace.test, set()).add(TITLE_JOIN.join(trace.names))
            tests = {path: self._selectable(path, titles[path]) for path in sorted(titles)}
            self._room -= len(tests) + sum(map(len, tests.values()))
            if self._room >= 0:
                yield ExecutedHunk(line=hunk.anchors[0], tests=tests)

    def _selectable(self, path: str, titles: set[str]) -> list[str]:
        """None, for the whole file, unless each is a test's own title and holds no secret."""
        are_plain = all(t and (path, t) in self._cases and self.context.mask(t) == t for t in titles)
        return sorted(titles) if are_plain and len(titles) <= MAX_TITLES else []


class _Seen:
    """One file's traces, asked by the line numbers that the reader sees."""

    def __init__(self, code: ChangedCode, traces: list[tuple[Trace, int]], merged: FileScope | None) -> None:
        self._code, self._traces = code, traces
        numbers = range(1, len(code.file.new_lines) + 1)
        self._places = {n: place for n in numbers if (place := merged.kept_line(n) if merged else n)}
        self.ran = reduce(or_, (bits for _, bits in traces), 0)
        marks = f"{self.ran:b}"[::-1]
        self.hits = {line: marks[place : place + 1] == "1" for line, place in self._places.items()}

    def traces_with(self, lines: set[int]) -> list[Trace]:
        wanted = self._bits(lines)
        return [trace for trace, bits in self._traces if bits & wanted]

    def was_called(self, line: int) -> bool | None:
        """Defining a one-line function marks its line too. Only a trace that loaded nothing shows a call."""
        own = self._bits({line})
        traces = [(trace, bits) for trace, bits in self._traces if bits & own]
        if any(self._on_loading & ~bits for _, bits in traces):
            return True
        return False if self._on_loading & ~own and not any(trace.test for trace, _ in traces) else None

    @cached_property
    def _on_loading(self) -> int:
        return self.ran & self._bits(
            {each.start for each in self._code.statements.values() if each.is_outermost}
        )

    def _bits(self, lines: set[int]) -> int:
        return sum(1 << self._places[line] for line in lines if line in self._places)


def _may_run(record: SuiteRecord, suffix: str) -> bool:
    return suffix in SOURCES_OF.get(record.suite.framework or "", (suffix,))


def _merged_with_the_base(context: RunContext, paths: Sequence[str]) -> dict[str, FileScope]:
    """From the cited files to those that the tests ran, where the base has changed them too."""
    cited, ran = context.cited, context.change.head
    edited = {path for path in paths if ran.files.get(path, cited.files[path]) != cited.files[path]}
    if not edited:
        return {}
    change = change_between(context.git, cited.commit, ran.commit, merge_base=cited.commit)
    own = tuple(each for each in change.paths if each.path in edited)
    return build_scope(change._replace(paths=own)).by_path
