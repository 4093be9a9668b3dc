"""What one push changed about the problems of the push before it. Nothing is fixed without evidence."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from reviews.engine.keys import APP_START
from reviews.engine.overlay import cases_of
from reviews.engine.schema import CodeRef, QaReview, Risk, TestAtRisk, TestToRun
from reviews.engine.test_results import CaseIndex, most_telling
from reviews.engine.verdict import open_risks, seen_passing


class Problem(NamedTuple):
    label: str
    anchor: str  # the id of its row, or of its section


class Since(NamedTuple):
    new: list[Problem]
    still_open: list[Problem]
    fixed: list[Problem]
    unknown: list[Problem]  # no longer listed, but nothing shows that they are gone


# Whether lines of the earlier push's head, or if so flagged of its base, are as on the base again.
Restored = Callable[[CodeRef, bool], bool]
Fates = Iterator[tuple[Literal["new", "still_open", "fixed", "unknown"], Problem]]


def since(earlier: QaReview, review: QaReview, restored: Restored = lambda ref, at_base: False) -> Since:
    """Takes two assessed reviews. A risk that was dismissed or tested is neither open nor fixed."""
    found = Since([], [], [], [])
    for fate, problem in (
        *_risks(earlier, review, restored),
        *_failed_items(earlier, review),
        *_stale_tests(earlier, review, restored),
        *_broken_tests(earlier, review),
    ):
        getattr(found, fate).append(problem)
    return found


def _risks(earlier: QaReview, review: QaReview, restored: Restored) -> Fates:
    known = {name for risk in earlier.risks for name in _names(risk)}
    unanswered = {risk.id for risk in open_risks(review, "low")}
    for risk in review.shown_risks:
        if risk.id in unanswered:
            yield "still_open" if known & _names(risk) else "new", Problem(risk.title, risk.id)

    current = {name for risk in review.risks for name in _names(risk)}
    failed = {item.key: item for item in review.what_to_test if _failed_by_hand(item) and not item.risk_ids}
    for risk in earlier.shown_risks:
        if current & _names(risk):
            continue
        tests = (test for test in earlier.what_to_test if risk.id in test.risk_ids)
        if any(test.key in failed for test in tests):
            continue  # its failed item stands for it
        is_fixed = _is_fixed(risk, earlier, review, restored)
        yield "fixed" if is_fixed else "unknown", Problem(risk.title, "")


def _names(risk: Risk) -> set[object]:
    """The key of a model's risk changes with the cited line, and an edit to that line need not be a fix."""
    by_title = [] if risk.found_by_tool else [(risk.title, *(ref.file for ref in risk.evidence[:1]))]
    return {risk.key, *(risk.folded or ()), *by_title}


def _is_fixed(risk: Risk, earlier: QaReview, review: QaReview, restored: Restored) -> bool:
    before, now = (each.page_comparison.pages if each.page_comparison else [] for each in (earlier, review))
    if risk.key == APP_START:
        return any(page.outcome != "not_visited" for page in now)
    if address := next((page.address for page in before if page.key == risk.key), None):
        return any(page.address == address and page.outcome in ("same", "changed") for page in now)
    if gone := next((each for each in earlier.differences if each.key == risk.key), None):
        compared = review.page_comparison.places if review.page_comparison else []
        alike = {place for each in review.differences if each.kind == gone.kind for place in each.places}
        if gone.places and set(gone.places) <= set(compared) - alike:
            return True
    if risk.failed_tests and _passing(review).issuperset(risk.failed_tests):
        return True
    if risk.removed:
        return restored(risk.removed, True)
    # A run names the file that is at fault, and only guesses at the line.
    cited = risk.evidence[0]
    return restored(CodeRef(file=cited.file, line=0) if risk.basis == "ran" else cited, False)


def _failed_items(earlier: QaReview, review: QaReview) -> Fates:
    """But for those that an open risk stands for."""
    failed_before = {item.key for item in earlier.what_to_test if _failed_by_hand(item)}
    shown = {risk.id for risk in review.shown_risks}
    for item in review.what_to_test:
        if _failed_by_hand(item) and shown.isdisjoint(item.risk_ids):
            fate: Literal["new", "still_open"] = "still_open" if item.key in failed_before else "new"
            yield fate, Problem(f"Failed by hand: {item.scenario}", item.id)


def _failed_by_hand(item: TestToRun) -> bool:
    return (item.result, item.result_source) == ("failed", "manual")


def _stale_tests(earlier: QaReview, review: QaReview, restored: Restored) -> Fates:
    was_stale = {test.key: test for test in earlier.tests_at_risk if not seen_passing(test)}
    for test in review.tests_at_risk:
        before = was_stale.pop(test.key, None)
        if not (seen_passing(test) or test.dismissed):
            yield "still_open" if before else "new", Problem(test.reason, test.id)
        elif before and seen_passing(test) and test.result_source != "manual":
            yield "fixed", Problem(test.reason, "")
    index = CaseIndex(review.test_run)
    for test in was_stale.values():
        is_fixed = _passes(test, index) or (test.evidence and restored(test.evidence, False))
        yield "fixed" if is_fixed else "unknown", Problem(test.reason, "")


def _passes(test: TestAtRisk, index: CaseIndex) -> bool:
    cases = cases_of(test, index)
    return bool(cases) and most_telling(cases).result == "passed"


def _broken_tests(earlier: QaReview, review: QaReview) -> Fates:
    was_broken, broken, passing = _broken(earlier), _broken(review), _passing(review)
    for name in broken:
        yield "still_open" if name in was_broken else "new", Problem(f"Fails: {name}", "tests")
    for name in was_broken:
        if name not in broken:
            yield "fixed" if name in passing else "unknown", Problem(f"Failed: {name}", "")


def _passing(review: QaReview) -> set[str]:
    """A pass shows nothing while a risk lies in the test's own file: it may have been weakened."""
    suspect = {ref.file for risk in review.risks if not risk.dismissed for ref in risk.evidence[:1]}
    cases = review.test_run.cases if review.test_run else []
    return {str(case) for case in cases if case.result == "passed" and case.path not in suspect}


def _broken(review: QaReview) -> dict[str, None]:
    cases = review.test_run.cases if review.test_run else []
    return dict.fromkeys(str(case) for case in cases if case.result == "failed" and case.cause == "change")
