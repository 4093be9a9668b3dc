"""Which tests to run again on both sides: those that the verdict's run showed to see the changed app."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from reviews.engine.analysis import Analysis
from reviews.engine.coverage.counting import ChangedCode
from reviews.engine.index.classes import is_server_code, is_template
from reviews.engine.limits import MAX_COMPARED_SECONDS, MAX_COMPARED_TESTS
from reviews.engine.schema import TITLE_JOIN, ChosenTests
from reviews.engine.scope.records import FileScope
from reviews.runner.context import RunContext
from reviews.runner.recording.records import SuiteRecord

ALIKE_SECONDS = 15  # for tests that draw and execute nothing that another does not
# Of the tests that only may show the change, such as a constant's or a style sheet's.
SAMPLE_SECONDS, SAMPLE_TESTS = 10, 60
# The routes that no test visits are tried from inside a test. One with no database, say, will not do.
FILES_FOR_ROUTES = 5


@dataclass(eq=False)
class _Test:
    suite: str
    path: str
    title: str  # empty for the whole file
    seconds: float = 0
    sees_app: bool = False
    lines: dict[str, int] = field(default_factory=dict)
    reads: set[str] = field(default_factory=set)


def tests_to_compare(
    context: RunContext, analysis: Analysis, records: Sequence[SuiteRecord]
) -> list[ChosenTests] | None:
    files = [file for file in analysis.scope.behavioural_files if file.file_class not in ("test", "docs")]
    if not files or not any(trace.sees_app for record in records for trace in record.traces):
        return None
    tests = [test for record in records for test in _tests_of(record, context) if test.sees_app]
    tests.sort(key=lambda test: test.seconds)
    reached = {test.path for test in analysis.impact.affected.tests}
    has_routes = bool(analysis.impact.affected.routes)

    sure: dict[_Test, None] = {}
    likely: dict[_Test, None] = {}
    for file in files:
        executing, is_all = _executing(file, tests, is_merged=context.change.head is not context.cited)
        sure |= dict.fromkeys(executing)
        if not is_all:
            near = [test for test in tests if file.path in test.lines]
            near += [test for test in tests if test.path in reached]
            # A style sheet or a setting may show on any page.
            may_show = has_routes or file.file_class != "source" or not is_server_code(file.path)
            likely |= dict.fromkeys(near or (tests if may_show else ()))

    changed = {file.path for file in files}
    unlike = [*_unlike(sure, changed)]
    chosen = _within(unlike, MAX_COMPARED_SECONDS, MAX_COMPARED_TESTS)
    # Those that the change edits are the likeliest to ask for what it means to do.
    alike = sorted(
        sure.keys() - chosen, key=lambda t: (t.path not in analysis.scope.by_path, t.seconds, t.title)
    )
    chosen += _within(alike, ALIKE_SECONDS, MAX_COMPARED_TESTS - len(chosen))
    if len(chosen) < len(sure):
        context.note(f"The comparison takes {len(chosen):,} of the {len(sure):,} tests that saw the change.")
    sample = (test for test in _unlike([*unlike, *likely], changed) if test not in sure)
    chosen += _within([*sample], SAMPLE_SECONDS, SAMPLE_TESTS)
    may_fail = has_routes or any(is_template(file.path) and file.new_lines for file in files)
    if may_fail and len({test.path for test in chosen}) < FILES_FOR_ROUTES:
        quickest = {test.path: test for test in reversed(tests)}
        hosts = sorted(quickest.values(), key=lambda test: test.seconds)
        chosen += _within(hosts, SAMPLE_SECONDS / FILES_FOR_ROUTES, FILES_FOR_ROUTES)
    return _by_file(dict.fromkeys(chosen)) or None


def _tests_of(record: SuiteRecord, context: RunContext) -> Iterable[_Test]:
    """A name that cannot be asked for again, or that holds a secret, stands for its whole file."""
    seconds: dict[tuple[str, str], float] = {}
    for (path, title), case in record.cases.items():
        for name in {(path, title), (path, title.partition("[")[0]), (path, "")}:
            seconds[name] = seconds.get(name, 0) + (case.duration_ms or 0) / 1000
    tests: dict[tuple[str, str], _Test] = {}
    for trace in record.traces:
        title = TITLE_JOIN.join(trace.names).partition("[")[0]
        is_plain = (trace.test, title) in seconds and context.mask(title) == title
        name = trace.test, title if is_plain else ""
        if name in seconds and trace.test in context.cited.files:
            test = tests.setdefault(name, _Test(record.suite.name, *name, seconds[name]))
            test.sees_app |= trace.sees_app
            test.reads.update(trace.reads)
            for path, bits in trace.lines.items():
                test.lines[path] = test.lines.get(path, 0) | int(bits, 16)
    return tests.values()


def _executing(file: FileScope, tests: Sequence[_Test], is_merged: bool) -> tuple[list[_Test], bool]:
    """The tests that executed or read the changed lines, and whether no other can notice them."""
    users = [test for test in tests if file.path in test.lines or file.path in test.reads]
    if is_template(file.path):
        return users, bool(users) or file.status != "removed"
    if not any(file.path in test.lines for test in users) or not file.behavioural_hunks:
        return users, False
    code = ChangedCode(file)
    is_all = all(map(code.is_inside_functions, code.by_hunk))
    if is_merged:  # the lines that ran have other numbers
        return users, is_all
    statements = {code.statements[line] for lines in code.by_hunk.values() for line in lines}
    wanted = sum(1 << line for line in {line for each in statements for line in each.witnesses()})
    return [test for test in users if test.lines.get(file.path, 0) & wanted], is_all


def _unlike(tests: Iterable[_Test], changed: set[str]) -> Iterator[_Test]:
    """Each is the first of its file, or to draw some template, or to execute some line of a changed file."""
    names: set[str] = set()
    lines = dict.fromkeys(changed, 0)
    for test in tests:
        own = {test.path, *filter(is_template, test.reads)}
        new = {path: bits for path in changed if (bits := test.lines.get(path, 0) & ~lines[path])}
        if new or not own <= names:
            names |= own
            lines |= {path: lines[path] | bits for path, bits in new.items()}
            yield test


def _within(tests: Sequence[_Test], seconds: float, most: int) -> list[_Test]:
    chosen: list[_Test] = []
    for test in tests:
        if len(chosen) < most and (test.seconds <= seconds or not chosen):
            seconds -= test.seconds
            chosen.append(test)
    return chosen


def _by_file(tests: Iterable[_Test]) -> list[ChosenTests]:
    titles: dict[tuple[str, str], list[str]] = {}
    for test in tests:
        titles.setdefault((test.suite, test.path), []).append(test.title)
    return [
        ChosenTests(suite=suite, path=path, titles=sorted(own) if all(own) else [])
        for (suite, path), own in sorted(titles.items())
    ]
