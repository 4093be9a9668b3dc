"""The tests that already reach a change, and the changed code that none reaches."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.coverage.findings import measured_gaps
from reviews.engine.drafts.unwritten import skeletons_among
from reviews.engine.globs import glob_matcher
from reviews.engine.index.classes import is_fixture
from reviews.engine.index.records import SelectedTest
from reviews.engine.index.routes.match import RouteTable
from reviews.engine.keys import make_key
from reviews.engine.languages.registry import grammar_of
from reviews.engine.rules.quoting import quote
from reviews.engine.rules.subjects import Subjects, short_path, short_paths
from reviews.engine.schema import CodeRef, Risk, TestGap, TestToRun, TestType
from reviews.engine.scope.records import FileScope
from reviews.engine.selection.affected import reached_by_tests
from reviews.engine.signals.code_lines import words_of
from reviews.engine.signals.settings import first_anchor
from reviews.engine.signals.whole_change import behavioural_lines
from reviews.engine.wording import count, listing

MAX_EXISTING_TESTS = 3
MAX_GAPS = 3
MIN_LINES_FOR_GAP = 3


def tests_to_run(analysis: Analysis, subjects: Subjects, risks: Sequence[Risk]) -> list[TestToRun]:
    """The few that bear most on the change. `localdost affected` lists all that reach it."""
    live = {file.path for file in analysis.scope.behavioural_files}
    listed = {path for test in analysis.tests_at_risk for path in (test.path, *test.specs)}
    tests = [t for t in _written_tests(analysis) if t.path not in listed and live.intersection(t.via[:1])]
    ranker = _TestRanker(analysis, subjects)
    ranked = [(found, test) for test in tests if (found := ranker.of(test))]
    if not ranked and len(tests) <= MAX_EXISTING_TESTS:
        ranked = [(Relevance(0, f"reaches {short_path(test.via[0])}"), test) for test in tests]
    ranked.sort(key=lambda pair: (-pair[0].strength, len(pair[1].via)))
    del ranked[MAX_EXISTING_TESTS:]
    return [
        TestToRun(
            key=make_key("run", test.path, ""),
            scenario=f"Run {name}, which {found.reason}",
            type=_type_of(analysis, test.path),
            priority="should",
            area_id=subjects.area_id(test.via[0]),
            risk_ids=[r.id for r in risks if found.is_named_for_it and r.evidence[0].file == test.via[0]],
            existing_test=test.path,
            files=[test.via[0]],
            basis="script",
        )
        for (found, test), name in zip(ranked, short_paths([test.path for _, test in ranked]), strict=True)
    ]


def _written_tests(analysis: Analysis) -> list[SelectedTest]:
    tests = analysis.impact.affected.tests
    unwritten = skeletons_among(analysis, (test.path for test in tests))
    return [test for test in tests if test.path not in unwritten]


class Relevance(NamedTuple):
    strength: int
    reason: str
    is_named_for_it: bool = False  # for the changed file or symbol, so it speaks for the risks there


class _TestRanker:
    def __init__(self, analysis: Analysis, subjects: Subjects) -> None:
        self._analysis = analysis
        self._visited = cache(RouteTable(analysis.impact.routes).visited)
        self._symbols: dict[str, list[str]] = {}
        for symbol in analysis.impact.changed_symbols:
            self._symbols.setdefault(symbol.file, []).append(symbol.name)
        self._names = cache(self._names_by_topic)
        self._routes = set(subjects.routes_of(subjects.reading.change_places))
        self._is_listed_for_area = glob_matcher(
            spec
            for area in analysis.config.areas
            if any(map(glob_matcher(area.paths), (file.path for file in analysis.scope.behavioural_files)))
            for spec in area.specs
        )

    def _names_by_topic(self, path: str) -> dict[tuple[str, ...], str]:
        names = (name.rpartition(".")[2] for name in self._symbols.get(path, ()))
        return {_topic(name): name for name in names}

    @cached_property
    def _files_by_short_path(self) -> Counter[str]:
        return Counter(map(short_path, self._analysis.change.head.files))

    def _is_near(self, test: SelectedTest) -> bool:
        """Many folders hold a proxy.js, and a far test of that name is about its own."""
        return len(test.via) <= 2 or self._files_by_short_path[short_path(test.via[0])] <= 1

    def of(self, test: SelectedTest) -> Relevance | None:
        changed = test.via[0]
        if changed == test.path:
            return Relevance(4, "this change edits")
        names, topic = self._names(changed), _topic(test.path)
        if (name := names.get(topic)) and self._is_near(test):
            return Relevance(6, f"tests {quote(name)}", is_named_for_it=True)
        if _is_named_after(test.path, changed) and self._is_near(test):
            return Relevance(5, f"tests {short_path(changed)}", is_named_for_it=True)
        if self._is_listed_for_area(test.path):
            return Relevance(5, "review.yml names for this area")
        known = self._analysis.impact.inventory.get(test.path) if self._routes else None
        visited = (
            route for visit in (known.visits if known else ()) for route in self._visited(visit.target)
        )
        if route := next((route for route in visited if route in self._routes and route.path != "/*"), None):
            return Relevance(3 if route.path != "/" else 1, f"visits {route.label}")
        if test.via[1:] == (test.path,) and names:
            text = self._analysis.change.head.text(test.path) or ""
            if name := next(
                (name for name in names.values() if f"{name}(" in text or f"<{name}" in text), ""
            ):
                return Relevance(2, f"calls {quote(name)}")
        return None


def _topic(path: str) -> tuple[str, ...]:
    """ "tests/test_update_name.py" and "updateName" share one."""
    stem = short_path(path).partition(".")[0]
    return tuple(word for word in words_of(stem) if word not in ("test", "tests", "spec"))


def _is_named_after(test: str, path: str) -> bool:
    """user.service.spec.ts is named after user.service.ts, and not after user.controller.ts."""
    roles = path.rpartition("/")[2].split(".")[1:-1]
    return _topic(test) == _topic(path) and set(roles) <= set(test.rpartition("/")[2].split("."))


def _type_of(analysis: Analysis, path: str) -> TestType:
    known = analysis.impact.inventory.get(path)
    if known and known.in_browser:
        return "e2e"
    return "integration" if known and known.visits else "unit"


def find_gaps(analysis: Analysis, subjects: Subjects) -> list[TestGap]:
    measured = measured_gaps(analysis.line_coverage, subjects.area_id)
    return [*measured, *_unreached(analysis, subjects)][:MAX_GAPS]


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
