"""The verdict is computed here from the review and its evidence, never by a model."""

from collections.abc import Sequence
from typing import Literal

from reviews.engine.evidence import Evidence, Unfinished
from reviews.engine.overlay import item_files, lay_over
from reviews.engine.schema import (
    Finding,
    Outcome,
    QaReview,
    Risk,
    Severity,
    TestToRun,
    Verdict,
    VerdictState,
    at_least,
)
from reviews.engine.wording import count, listing

__all__ = ["assess", "blocking_risks", "item_files", "open_must_tests", "open_risks", "seen_passing"]

Level = Literal["high", "medium", "low"]
LEVELS: dict[Severity, Level] = {"critical": "high", "high": "high", "medium": "medium", "low": "low"}


def assess(review: QaReview, evidence: Sequence[Evidence] = (), block_on: Severity | None = None) -> QaReview:
    """A copy of the review with results, dismissals, the test run and the verdict."""
    review = lay_over(review, evidence)
    stages = {entry.stage: entry.reason for entry in evidence if isinstance(entry, Unfinished)}
    state, reason = _state(review, [reason for reason in stages.values() if reason])
    blocked = block_on and (state == "incomplete" or blocking_risks(review, block_on))
    confirmed = {LEVELS[risk.severity] for risk in review.risks if risk.confirmed and not risk.dismissed}
    verdict = Verdict(
        state=state,
        reason=reason,
        conclusion="failure"
        if blocked or state == "failed"
        else "success"
        if state == "passed"
        else "neutral",
        outcome=_outcome(review, state),
        risk="high" if "high" in confirmed else "medium" if "medium" in confirmed else "low",
        findings=[
            Finding(title=risk.title, severity=LEVELS[risk.severity], file=first.file, line=first.line)
            for risk in review.shown_risks
            for first in risk.evidence[:1]
        ],
        test_ideas=[test.scenario for test in review.what_to_test if not test.existing_test],
        tests_at_risk=list(dict.fromkeys(test.path for test in review.tests_at_risk)),
    )
    return review.model_copy(update={"verdict": verdict})


def seen_passing(item: Outcome) -> bool:
    return item.result in ("passed", "flaky")


def blocking_risks(review: QaReview, level: Severity) -> list[Risk]:
    return [r for r in review.risks if r.confirmed and not r.dismissed and at_least(r.severity, level)]


def open_risks(review: QaReview, level: Severity = "high") -> list[Risk]:
    """Risks at this level that nobody dismissed and no passing test answers."""
    linked: dict[str, list[TestToRun]] = {}
    for test in review.what_to_test:
        for risk_id in test.risk_ids:
            linked.setdefault(risk_id, []).append(test)
    return [
        risk
        for risk in review.risks
        if at_least(risk.severity, level)
        and not risk.dismissed
        and not _answered(risk, linked.get(risk.id, []))
    ]


def _answered(risk: Risk, tests: list[TestToRun]) -> bool:
    if any(test.result == "failed" or (test.priority == "must" and not seen_passing(test)) for test in tests):
        return False
    # A green suite cannot undo what a script or a run showed; a person who tried it can.
    return any(seen_passing(t) and (t.result_source == "manual" or not risk.proved_by_tool) for t in tests)


def open_must_tests(review: QaReview) -> list[TestToRun]:
    dismissed = {risk.id for risk in review.risks if risk.dismissed}
    return [
        test
        for test in review.what_to_test
        if test.priority == "must"
        and not seen_passing(test)
        and (test.result, test.result_source) != ("skipped", "manual")
        and not (test.risk_ids and dismissed.issuperset(test.risk_ids))
    ]


def _state(review: QaReview, unfinished: list[str]) -> tuple[VerdictState, str]:
    run = review.test_run
    cases = run.cases if run else []
    items: list[Outcome] = [*review.what_to_test, *review.tests_at_risk]
    failed_items = [item for item in items if item.result == "failed"]

    if broken := sum(case.result == "failed" and case.cause == "change" for case in cases):
        return "failed", f"This change breaks {count(broken, 'test')}."
    if by_hand := sum(item.result_source == "manual" for item in failed_items):
        return "failed", f"{count(by_hand, 'item')} failed when tested by hand."

    gaps = [*review.coverage.missing, *unfinished, *review.missing_evidence]
    if unexplained := sum(case.result == "failed" and case.cause != "preexisting" for case in cases):
        gaps.append(f"{count(unexplained, 'test')} failed, and could not be compared with the base.")
    if gaps or review.coverage.status == "incomplete" or (run and run.status == "incomplete"):
        return "incomplete", gaps[0] if gaps else "A stage did not finish."

    to_do = [
        count(number, *nouns)
        for number, *nouns in (
            (len(open_risks(review)), "serious risk", "serious risks"),
            (sum(not seen_passing(test) for test in review.tests_at_risk), "test at risk", "tests at risk"),
            (len(open_must_tests(review)), "must-test", "must-tests"),
            (sum(item.result_source == "ci" for item in failed_items), "failure in CI", "failures in CI"),
        )
        if number
    ]
    if to_do:
        return "needs_testing", f"Check {listing(to_do, 4)} before merging."

    return _with_nothing_open(review, items)


def _with_nothing_open(review: QaReview, items: list[Outcome]) -> tuple[VerdictState, str]:
    cases = review.test_run.cases if review.test_run else []
    automated = sum(case.result in ("passed", "flaky") for case in cases)
    in_ci = sum(seen_passing(item) and item.result_source == "ci" for item in items)
    by_hand = sum(seen_passing(item) and item.result_source == "manual" for item in items)
    already = sum(case.result == "failed" for case in cases)
    waived = sum(test.priority == "must" and test.result == "skipped" for test in review.what_to_test)
    caveats = f" Already failing on the base: {already}." if already else ""
    caveats += f" Must-tests skipped: {waived}." if waived else ""

    if automated or in_ci:
        done = [count(n, noun) for n, noun in ((automated, "test"), (in_ci + by_hand, "checklist item")) if n]
        return "passed", f"{listing(done)} passed, and nothing urgent is open.{caveats}"
    ran = "passed" if already else "ran"
    if by_hand:
        # With no test behind it, only the whole checklist stands for the change.
        is_enough = by_hand == len(items) or not review.behaviour_changed
        ticked = f"{by_hand} of {count(len(items), 'checklist item')} passed by hand"
        return "passed" if is_enough else "not_tested", f"{ticked}. No automated test {ran}.{caveats}"
    if review.behaviour_changed:
        return "not_tested", f"Behaviour changed and nothing urgent is open, but no test {ran}.{caveats}"
    return "passed", "No behaviour changed."


def _outcome(review: QaReview, state: VerdictState) -> Literal["fail", "needs_attention", "info", "pass"]:
    if state == "failed":
        return "fail"
    if any(risk.confirmed for risk in open_risks(review, "critical")):
        return "needs_attention"
    return "pass" if state == "passed" else "info"
