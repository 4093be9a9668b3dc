"""What a review says about the lines of one chapter."""

from collections.abc import Iterable
from typing import NamedTuple

from reviews.engine.schema import CodeRef, QaReview, Risk, TestAtRisk, TestCase, TestToRun


class ChapterFindings(NamedTuple):
    risks: list[Risk]
    what_to_test: list[TestToRun]
    tests_at_risk: list[TestAtRisk]
    cases: list[TestCase]  # of the test files that are among the lines, or that the lines lead to


def findings_on(spans: Iterable[tuple[str, int, int]], review: QaReview) -> ChapterFindings:
    """A span is a path, a first line and a last line."""
    by_file: dict[str, list[tuple[int, int]]] = {}
    for path, first, last in spans:
        by_file.setdefault(path, []).append((first, last))

    def is_inside(ref: CodeRef | None) -> bool:
        return ref is not None and any(
            not ref.line or (ref.line <= last and first <= (ref.line_end or ref.line))
            for first, last in by_file.get(ref.file, ())
        )

    reached = {test.path for test in review.affected_tests if test.via and test.via[0] in by_file}
    area_files = {area.id: area.files for area in review.impact_areas}
    shown = {risk.id for risk in review.shown_risks}
    risks = [risk for risk in review.shown_risks if any(map(is_inside, risk.evidence))]

    def is_about(test: TestToRun) -> bool:
        if shown.intersection(test.risk_ids):
            return any(risk.id in test.risk_ids for risk in risks)
        files = test.files or area_files.get(test.area_id, [])
        return test.existing_test in reached or any(path in by_file for path in files)

    cases = review.test_run.cases if review.test_run else []
    return ChapterFindings(
        risks,
        [test for test in review.what_to_test if is_about(test)],
        [test for test in review.tests_at_risk if is_inside(test.evidence) or test.path in by_file],
        [case for case in cases if case.path in reached or case.path in by_file],
    )
