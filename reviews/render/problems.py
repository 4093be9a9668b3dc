"""What stands in a change's way, by name. The card, the inbox, the terminal and the comment lead with it."""

from collections.abc import Iterator
from typing import NamedTuple

from reviews.engine.schema import TITLE_JOIN, QaReview, TestAtRisk, TestCase, TestToRun
from reviews.engine.verdict import broken_pages, open_must_tests, open_risks, open_tests_at_risk
from reviews.engine.wording import clip
from reviews.render.text import one_line

MAX_NAME_LENGTH = 160
BROKEN = "broken"  # the id of that section


class Problem(NamedTuple):
    name: str  # prose
    anchor: str  # of its row on the run's page, or of its section


def problem_line(review: QaReview) -> str:
    """The gravest problem of an assessed review, as prose. With none, the verdict's reason."""
    assert review.verdict
    if not (found := problems(review)):
        return review.verdict.reason
    name = clip(one_line(found[0].name), MAX_NAME_LENGTH).rstrip(".")
    name += "`" * (name.count("`") % 2)
    more = f" (and {len(found) - 1:,} more)" if found[1:] else ""
    return f"{name}{more}."


def problems(review: QaReview) -> list[Problem]:
    """Those that decide the verdict, the gravest first."""
    state = review.verdict.state if review.verdict else None
    if state == "failed":
        return list(_broken(review))
    return list(_open(review)) if state == "needs_testing" else []


def is_broken(case: TestCase) -> bool:
    return case.result == "failed" and case.cause == "change"


def broken_tests(review: QaReview) -> list[TestCase]:
    return list(filter(is_broken, review.test_run.cases if review.test_run else []))


def failed_by_hand(review: QaReview) -> list[TestToRun | TestAtRisk]:
    items: list[TestToRun | TestAtRisk] = [*review.what_to_test, *review.tests_at_risk]
    return [item for item in items if (item.result, item.result_source) == ("failed", "manual")]


def _broken(review: QaReview) -> Iterator[Problem]:
    for risk in broken_pages(review):
        yield Problem(risk.title, BROKEN)
    for case in broken_tests(review):
        yield Problem(
            f"This change breaks {_code(case.title.rpartition(TITLE_JOIN)[2] or case.path)}", BROKEN
        )
    for item in failed_by_hand(review):
        yield Problem(f"Failed by hand: {item.label}", item.id)


def _open(review: QaReview) -> Iterator[Problem]:
    risks = open_risks(review)
    for risk in risks:
        yield Problem(risk.title, risk.id)
    for path in dict.fromkeys(path for suite in review.ci_suites for path in suite.failed):
        yield Problem(f"{_code(path)} fails in CI", "tests")
    for item in review.what_to_test:
        if (item.result, item.result_source) == ("failed", "ci") and not review.ci_suites:
            yield Problem(f"{_code(item.existing_test or item.scenario)} fails in CI", item.id)
    for test in open_tests_at_risk(review):
        yield Problem(f"{_code(test.title or test.path)} may fail: {test.reason}", test.id)
    named = {risk.id for risk in risks}
    for item in open_must_tests(review):
        if named.isdisjoint(item.risk_ids) and item.result_source != "ci":
            yield Problem(f"Must test: {item.scenario}", item.id)


def _code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"
