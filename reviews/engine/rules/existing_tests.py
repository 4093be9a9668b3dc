"""The tests that already reach a change, and the changed code that none reaches."""

from collections.abc import Iterator

from reviews.engine.analysis import Analysis
from reviews.engine.impact.records import SelectedTest
from reviews.engine.keys import make_key
from reviews.engine.rules.subjects import Subjects, short_path
from reviews.engine.schema import CodeRef, TestGap, TestToRun, TestType
from reviews.engine.scope.records import FileScope
from reviews.engine.signals.settings import first_anchor
from reviews.engine.signals.whole_change import live_lines, missed_lines
from reviews.engine.syntax import grammar_of
from reviews.engine.wording import count, listing

MAX_EXISTING_TESTS = 3
MAX_STEPS_AWAY = 3
MAX_GAPS = 3
MIN_LINES_FOR_GAP = 3


def tests_to_run(analysis: Analysis, subjects: Subjects) -> list[TestToRun]:
    """The nearest few. `localdost affected` lists them all."""
    live = {file.path for file in analysis.scope.behavioural_files}
    listed = {path for test in analysis.tests_at_risk for path in (test.path, *test.specs)}
    near = [
        test
        for test in analysis.impact.affected.tests
        if test.path not in listed and 0 < len(test.via) <= MAX_STEPS_AWAY and test.via[0] in live
    ]
    return [_to_run(analysis, subjects, test) for test in near[:MAX_EXISTING_TESTS]]


def _to_run(analysis: Analysis, subjects: Subjects, test: SelectedTest) -> TestToRun:
    changed = test.via[0]
    reason = "which this change edits" if changed == test.path else f"which reaches {short_path(changed)}"
    return TestToRun(
        key=make_key("run", test.path, ""),
        scenario=f"Run {short_path(test.path)}, {reason}",
        type=_type_of(analysis, test.path),
        priority="should",
        area_id=subjects.area_id(changed),
        existing_test=test.path,
        files=[changed],
        basis="script",
    )


def _type_of(analysis: Analysis, path: str) -> TestType:
    known = analysis.impact.inventory.get(path)
    if known and known.framework in ("playwright", "cypress"):
        return "e2e"
    return "integration" if known and known.visits else "unit"


def find_gaps(analysis: Analysis, subjects: Subjects) -> list[TestGap]:
    return [*_measured_gaps(analysis, subjects), *_unreached(analysis, subjects)][:MAX_GAPS]


def _measured_gaps(analysis: Analysis, subjects: Subjects) -> Iterator[TestGap]:
    coverage = analysis.line_coverage
    for path, line, detail in list(missed_lines(analysis.scope, coverage))[:MAX_GAPS]:
        yield TestGap(
            key=make_key("gap", path),
            area_id=subjects.area_id(path),
            missing=f"A test that runs {subjects.at(path, line)}: {detail}.",
            type="unit",
            proved=coverage is not None and coverage.measured_at == "head",
            evidence=CodeRef(file=path, line=line),
            basis="script",
        )


def _unreached(analysis: Analysis, subjects: Subjects) -> Iterator[TestGap]:
    measured = {file.file for file in analysis.line_coverage.files} if analysis.line_coverage else set()
    files = [
        file
        for file in analysis.scope.behavioural_files
        if file.file_class == "source"
        and grammar_of(file.path)
        and file.path not in measured
        and sum(len(hunk.added) for hunk in file.behavioural_hunks) >= MIN_LINES_FOR_GAP
    ]
    reached = _reached_by_tests(analysis) if files else set()
    by_area: dict[str, list[FileScope]] = {}
    for file in sorted(files, key=live_lines, reverse=True):
        if file.path not in reached:
            by_area.setdefault(subjects.area_id(file.path), []).append(file)
    for area_id, group in by_area.items():
        names = listing([short_path(file.path) for file in group], 2)
        lines = count(sum(map(live_lines, group)), "changed line")
        yield TestGap(
            key=make_key("gap", min(file.path for file in group)),
            area_id=area_id,
            missing=f"No test was found that imports {names}, or visits a page that does ({lines}).",
            type="e2e" if group[0].path.endswith("sx") else "unit",
            evidence=CodeRef(file=group[0].path, line=first_anchor(group[0])),
            basis="script",
        )


def _reached_by_tests(analysis: Analysis) -> set[str]:
    """A selected test shows one way to the change; it also runs all else that lies below that way."""
    affected, graph = analysis.impact.affected, analysis.impact.graph
    reached = {step for test in affected.tests for step in (test.path, *test.via)}
    reached.update(
        path for each in affected.routes if each.route.label in reached for path in each.route.handlers
    )
    pending = [path for path in reached if path in affected.files]
    for path in pending:
        below = [each for each in graph.imports(path) if each in affected.files and each not in reached]
        reached.update(below)
        pending += below
    return reached
