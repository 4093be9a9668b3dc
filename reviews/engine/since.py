"""What one push changed about the problems of the push before it."""

from typing import NamedTuple

from reviews.engine.schema import QaReview, Risk
from reviews.engine.verdict import open_risks, seen_passing


class Problem(NamedTuple):
    label: str
    anchor: str  # the id of its row, or of its section


class Since(NamedTuple):
    new: list[Problem]
    still_open: list[Problem]
    fixed: list[Problem]
    unknown: list[Problem]  # no longer listed, but nothing shows that they are gone


def since(earlier: QaReview, review: QaReview) -> Since:
    """Takes two assessed reviews. A risk that was dismissed or tested is neither open nor fixed."""
    found = Since([], [], [], [])
    is_whole = review.coverage.status == "complete"

    known = {name for risk in earlier.risks for name in _names(risk)}
    unanswered = {risk.id for risk in open_risks(review, "low")}
    for risk in review.shown_risks:
        if risk.id in unanswered:
            (found.still_open if known & _names(risk) else found.new).append(Problem(risk.title, risk.id))
    current = {name for risk in review.risks for name in _names(risk)}
    for risk in earlier.shown_risks:
        if not current & _names(risk):
            (found.fixed if is_whole else found.unknown).append(Problem(risk.title, ""))

    was_stale = {test.key: test for test in earlier.tests_at_risk if not seen_passing(test)}
    for test in review.tests_at_risk:
        if not seen_passing(test):
            (found.still_open if was_stale.pop(test.key, None) else found.new).append(
                Problem(test.reason, test.id)
            )
    (found.fixed if is_whole else found.unknown).extend(
        Problem(test.reason, "") for test in was_stale.values()
    )

    was_broken, broken = _broken(earlier), _broken(review)
    cases = review.test_run.cases if review.test_run else []
    passing = {str(case) for case in cases if case.result == "passed"}
    for name in broken:
        (found.still_open if name in was_broken else found.new).append(Problem(f"Fails: {name}", "tests"))
    for name in was_broken:
        if name not in broken:
            (found.fixed if name in passing else found.unknown).append(Problem(f"Failed: {name}", ""))
    return found


def _names(risk: Risk) -> set[object]:
    """A key changes with the cited line, and an edit to that line need not be a fix."""
    return {risk.key, (risk.title, *(ref.file for ref in risk.evidence[:1]))}


def _broken(review: QaReview) -> dict[str, None]:
    cases = review.test_run.cases if review.test_run else []
    return dict.fromkeys(str(case) for case in cases if case.result == "failed" and case.cause == "change")
