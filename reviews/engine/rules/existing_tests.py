"""The tests that already reach a change, and the changed code that none reaches."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.unwritten import skeletons_among
from reviews.engine.index.classes import is_fixture
from reviews.engine.index.records import SelectedTest
from reviews.engine.keys import make_key
from reviews.engine.languages.registry import grammar_of
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.subjects import Subjects, short_path, short_paths
from reviews.engine.schema import CodeRef, Risk, TestGap, TestToRun, TestType
from reviews.engine.scope.records import FileScope
from reviews.engine.selection.affected import reached_by_tests
from reviews.engine.selection.choice import NEIGHBOUR, OWNER_MAP
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.settings import first_anchor
from reviews.engine.signals.whole_change import behavioural_lines, missed_lines
from reviews.engine.wording import count, listing

MAX_EXISTING_TESTS = 3
MAX_GAPS = 3
MIN_LINES_FOR_GAP = 3


class Relevance(NamedTuple):
    strength: int
    reason: str
    is_named_for_it: bool = False  # for the changed file or symbol, so it speaks for the risks there


def tests_to_run(analysis: Analysis, subjects: Subjects, risks: Sequence[Risk]) -> list[TestToRun]:
    """The few that bear most on the change. `localdost affected` lists all that reach it."""
    live = {file.path for file in analysis.scope.behavioural_files}
    listed = {path for test in analysis.tests_at_risk for path in (test.path, *test.specs)}
    tests = [t for t in _written_tests(analysis) if t.path not in listed and live.intersection(t.via[:1])]
    chosen = list(_relevant(analysis, subjects, tests))
    if not chosen and len(tests) <= MAX_EXISTING_TESTS:
        chosen = [(test, Relevance(0, f"reaches {short_path(test.via[0])}")) for test in tests]
    chosen = sorted(chosen, key=lambda pair: (-pair[1].strength, len(pair[0].via)))[:MAX_EXISTING_TESTS]
    return [
        TestToRun(
            key=make_key("run", test.path, ""),
            scenario=f"Run {name}, which {why.reason}",
            type=_type_of(analysis, test.path),
            priority="should",
            area_id=subjects.area_id(test.via[0]),
            risk_ids=[r.id for r in risks if why.is_named_for_it and r.evidence[0].file == test.via[0]],
            existing_test=test.path,
            files=[test.via[0]],
            basis="script",
        )
        for (test, why), name in zip(chosen, short_paths([test.path for test, _ in chosen]), strict=True)
    ]


def _written_tests(analysis: Analysis) -> list[SelectedTest]:
    tests = analysis.impact.affected.tests
    unwritten = skeletons_among(analysis, (test.path for test in tests))
    return [test for test in tests if test.path not in unwritten]


def _relevant(
    analysis: Analysis, subjects: Subjects, tests: list[SelectedTest]
) -> Iterator[tuple[SelectedTest, Relevance]]:
    symbols = analysis.impact.changed_symbols
    topics = {(each.file, _topic(each.name.rpartition(".")[2])): each.name for each in symbols}
    called = {use.file: each.name for each in symbols for use in each.callers if use.hops == 1}
    places = {*((test.via[0], "") for test in tests), *((each.file, each.name) for each in symbols)}
    routes = {route.label for place in places for route in subjects.routes(*place)} - {"/*"}
    for test in tests:
        changed, topic = test.via[0], _topic(test.path)
        # Many folders hold a proxy.js, and a far test of that name is about its own.
        is_near = sum(step in analysis.change.head.files for step in test.via) <= 2
        if changed == test.path:
            yield test, Relevance(4, "this change edits")
        elif is_near and (name := topics.get((changed, topic))):
            yield test, Relevance(6, f"tests {quote(name)}", is_named_for_it=True)
        elif test.confidence == NEIGHBOUR or (is_near and topic == _topic(changed)):
            yield test, Relevance(5, f"tests {short_path(changed)}", is_named_for_it=True)
        elif test.confidence == OWNER_MAP:
            yield test, Relevance(5, "review.yml names for this area")
        elif route := next((step for step in test.via if step in routes), None):
            yield test, Relevance(3 if route != "/" else 1, f"visits {route}")
        elif test.path in called:
            yield test, Relevance(2, f"calls {quote(called[test.path])}")


def _topic(path: str) -> tuple[str, ...]:
    """ "tests/test_update_name.py" and "updateName" share one."""
    stem = short_path(path).partition(".")[0]
    return tuple(word for word in words_of(stem) if word not in ("test", "tests", "spec"))


def _type_of(analysis: Analysis, path: str) -> TestType:
    known = analysis.impact.inventory.get(path)
    if known and known.in_browser:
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
        and not is_fixture(file.path)
        and not re.search(r"(?:^|/)(?:scripts?|examples?|tools)/", file.path)
        and sum(len(hunk.added) for hunk in file.behavioural_hunks) >= MIN_LINES_FOR_GAP
    ]
    impact = analysis.impact
    reached = reached_by_tests(_written_tests(analysis), impact.affected, impact.graph) if files else set()
    by_area: dict[str, list[FileScope]] = {}
    for file in sorted(files, key=behavioural_lines, reverse=True):
        if file.path not in reached:
            by_area.setdefault(subjects.area_id(file.path), []).append(file)
    for area_id, group in by_area.items():
        names = listing(short_paths([file.path for file in group]), 2)
        lines = count(sum(map(behavioural_lines, group)), "changed line")
        yield TestGap(
            key=make_key("gap", min(file.path for file in group)),
            area_id=area_id,
            missing=f"No test was found that reaches {names} ({lines}).",
            type="e2e" if group[0].path.endswith("sx") else "unit",
            evidence=CodeRef(file=group[0].path, line=first_anchor(group[0])),
            basis="script",
        )
