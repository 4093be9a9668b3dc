"""The verdict is computed here from the review and its evidence, never by a model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from reviews.engine.doubts import doubt_of
from reviews.engine.evidence import CiResults, Evidence, Unfinished
from reviews.engine.keys import APP_START
from reviews.engine.overlay import lay_over
from reviews.engine.schema import (
    Finding,
    Outcome,
    QaReview,
    Risk,
    Severity,
    TestAtRisk,
    TestToRun,
    Verdict,
    VerdictState,
    at_least,
)
from reviews.engine.wording import count, listing

Level = Literal["high", "medium", "low"]
Item = TestToRun | TestAtRisk
LEVELS: dict[Severity, Level] = {"critical": "high", "high": "high", "medium": "medium", "low": "low"}


def assess(review: QaReview, evidence: Sequence[Evidence] = (), block_on: Severity | None = None) -> QaReview:
    """A copy of the review with results, dismissals, the test run and the verdict."""
    in_ci = next((entry.suites for entry in reversed(evidence) if isinstance(entry, CiResults)), [])
    review = lay_over(review, evidence).model_copy(update={"ci_suites": in_ci})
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
        test_ideas=[test.scenario for test in review.manual_items],
        tests_at_risk=list(dict.fromkeys(test.path for test in review.tests_at_risk)),
    )
    return review.model_copy(update={"verdict": verdict})


def seen_passing(item: Outcome) -> bool:
    return item.result in ("passed", "flaky")


def blocking_risks(review: QaReview, level: Severity) -> list[Risk]:
    return [r for r in review.risks if r.confirmed and not r.dismissed and at_least(r.severity, level)]


def broken_pages(review: QaReview) -> list[Risk]:
    """The pages that a run showed to fail because of the change, or the app, if it no longer starts."""
    if not (comparison := review.page_comparison):
        return []
    keys = {APP_START, *(page.key for page in comparison.with_outcome("broken"))}
    keys |= {found.key for found in comparison.differences if found.kind == "error"}
    return [risk for risk in blocking_risks(review, "high") if risk.basis == "ran" and risk.key in keys]


def open_risks(review: QaReview, level: Severity = "high") -> list[Risk]:
    """Risks at this level that nobody dismissed and no passing test answers."""
    linked: dict[str, list[TestToRun]] = {}
    for test in review.what_to_test:
        for risk_id in () if test.dismissed else test.risk_ids:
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
    return any(seen_passing(t) and (t.result_source == "manual" or not risk.found_by_tool) for t in tests)


def is_moot(test: TestToRun, review: QaReview) -> bool:
    """Whether every risk that it is for was dismissed."""
    return bool(test.risk_ids) and {risk.id for risk in review.risks if risk.dismissed} >= set(test.risk_ids)


def open_tests_at_risk(review: QaReview) -> list[TestAtRisk]:
    return [test for test in review.tests_at_risk if not (seen_passing(test) or test.dismissed)]


def open_must_tests(review: QaReview) -> list[TestToRun]:
    return [
        test
        for test in review.what_to_test
        if test.priority == "must"
        and not seen_passing(test)
        and (test.result, test.result_source) != ("skipped", "manual")
        and not (test.dismissed or is_moot(test, review))
    ]


def _state(review: QaReview, unfinished: list[str]) -> tuple[VerdictState, str]:
    run = review.test_run
    cases = run.cases if run else []
    items: list[Item] = [*review.what_to_test, *review.tests_at_risk]
    failed_items = [item for item in items if item.result == "failed"]

    pages = [risk.title.replace("`", "") for risk in broken_pages(review)]
    broken = sum(case.result == "failed" and case.cause == "change" for case in cases)
    by_hand = sum(item.result_source == "manual" for item in failed_items)
    failures = [
        f"This change breaks {count(broken, 'test')}." if broken else "",
        f"{listing(pages, 2)}." if pages else "",
        f"{count(by_hand, 'item')} failed when tested by hand." if by_hand else "",
    ]
    if any(failures):
        return "failed", " ".join(filter(None, failures))

    # What CI ran whole need not run here.
    stand_ins = tuple(f"{suite.name}: " for suite in review.ci_suites if suite.is_whole)
    gaps = [*review.coverage.missing, *unfinished, *review.missing_evidence]
    gaps = [gap for gap in gaps if not gap.startswith(stand_ins)]
    if unexplained := sum(case.result == "failed" and case.cause != "preexisting" for case in cases):
        gaps.append(f"{count(unexplained, 'test')} failed, and could not be compared with the base.")
    if (
        gaps
        or review.coverage.status == "incomplete"
        or (run and run.status == "incomplete" and not run.missing)
    ):
        return "incomplete", gaps[0] if gaps else "A stage did not finish."

    must = Counter(map(doubt_of, open_must_tests(review)))
    already = {case.path for case in cases if case.result == "failed"}
    in_ci = len({path for suite in review.ci_suites for path in suite.failed} - already)
    to_do = [
        count(number, *nouns)
        for number, *nouns in (
            (len(open_risks(review)), "serious risk", "serious risks"),
            (len(open_tests_at_risk(review)), "test at risk", "tests at risk"),
            (must["unsteady"], "unsteady test", "unsteady tests"),
            (must["fails_differently"], "test that fails in a new way", "tests that fail in a new way"),
            (must[None], "must-test", "must-tests"),
            (
                in_ci or sum(item.result_source == "ci" for item in failed_items),
                "failure in CI",
                "failures in CI",
            ),
        )
        if number
    ]
    if to_do:
        return "needs_testing", f"Check {listing(to_do, 6)} before merging."

    state, reason = _with_nothing_open(review, items)
    return state, " ".join([reason, *_caveats(review)])


def _with_nothing_open(review: QaReview, items: list[Item]) -> tuple[VerdictState, str]:
    # An automated test that was ticked while that was possible still counts as an item.
    items = [i for i in items if not i.is_automated or (i.result_source == "manual" and seen_passing(i))]
    run = review.test_run
    cases = run.cases if run else []
    here = sum(case.result in ("passed", "flaky") for case in cases)
    in_ci = sum(suite.files for suite in review.ci_suites if suite.is_whole)
    by_hand = sum(seen_passing(item) and item.result_source == "manual" for item in items)
    shortfall = _shortfall(review)

    if (here or in_ci) and not shortfall and (unexecuted := _why_unexecuted(review)):
        # No test bears on the change, so people can stand in for the tests, as where there are none.
        manual = review.manual_items or review.what_to_test
        ticks = sum(seen_passing(item) and item.result_source == "manual" for item in manual)
        ticked = f"{ticks} of {count(len(manual), 'checklist item')} passed by hand. " if ticks else ""
        return "passed" if 0 < ticks == len(manual) else "not_tested", ticked + unexecuted
    if (here or in_ci) and not shortfall:
        done = [
            count(number, *nouns)
            for number, *nouns in (
                (here, "test"),
                (in_ci, "test file in CI", "test files in CI"),
                (by_hand, "checklist item"),
            )
            if number
        ]
        return "passed", f"{listing(done)} passed, and nothing urgent is open."
    if not (review.behaviour_changed or cases or (run and shortfall)):
        return "passed", "No behaviour changed."
    ran = "passed" if any(case.result == "failed" for case in cases) else "ran"
    if by_hand:
        # Only the whole checklist stands for the change, and only where there is no test to run.
        has_tests = review.has_tests or review.affected_tests or cases or shortfall
        ticked = f"{by_hand} of {count(len(items), 'checklist item')} passed by hand."
        untested = (
            "The automated tests did not run." if has_tests and not cases else f"No automated test {ran}."
        )
        is_enough = by_hand == len(items) and not has_tests
        return "passed" if is_enough else "not_tested", f"{ticked} {shortfall or untested}"
    if shortfall:
        return "not_tested", f"Nothing urgent is open. {shortfall}"
    changed = "Behaviour changed and nothing" if review.behaviour_changed else "Nothing"
    return "not_tested", f"{changed} urgent is open, but no test {ran}."


def _why_unexecuted(review: QaReview) -> str:
    """Empty if a changed line ran, or if nothing shows that one did not."""
    lines = review.line_coverage
    if not lines or lines.measured_at != "head" or lines.was_exercised:
        return ""
    if not (lines.missed or (lines.unreached and not review.ci_suites)):
        return ""
    if lines.unknown > lines.unreached:
        return "The tests that passed were not seen to execute any changed line."
    apart = ", apart from those that run on import" if lines.hit else ""
    return f"The tests that passed executed no changed line{apart}."


def _shortfall(review: QaReview) -> str:
    """Why the tests that did run are not all that should."""
    run, seen = review.test_run, {suite.name: suite for suite in review.ci_suites}
    names = [suite.name for suite in run.suites if suite.mode == "ci"] if run and run.is_final else list(seen)
    for name in names:
        if name not in seen:
            return f"CI has not shown the suite {name} yet."
        if not (suite := seen[name]).is_whole:
            return (
                f"CI has shown {suite.files_seen:,} of {count(suite.files, 'test file')} in the suite {name}."
            )
    return "Only some of the tests ran." if run and not run.is_final and not seen else ""


def _caveats(review: QaReview) -> Iterator[str]:
    if run := review.test_run:
        if run.extent == "reached" and run.all_files:
            ran = len({case.path for case in run.cases if case.result != "not_run"})
            yield f"{min(ran, run.all_files):,} of {count(run.all_files, 'test file')} ran."
        if already := sum(case.result == "failed" for case in run.cases):
            yield f"Already failing on the base: {already}."
        if unable := sum(case.result == "not_run" and bool(case.cause) for case in run.cases):
            yield f"Not reached, and unable to run on the base too: {unable}."
        if left_out := [suite.name for suite in run.suites if suite.outcome != "ran" and not suite.mode]:
            yield f"Suites that did not run here: {listing(left_out)}."
        if off := [suite.name for suite in run.suites if suite.mode == "off"]:
            yield f"Turned off: {listing(off)}."
    musts = [test for test in review.what_to_test if test.priority == "must" and not test.dismissed]
    if waived := sum(test.result == "skipped" for test in musts):
        yield f"Must-tests skipped: {waived}."
    tests: list[Item] = [*review.what_to_test, *review.tests_at_risk]
    if dismissed := sum(bool(test.dismissed) and not seen_passing(test) for test in tests):
        yield f"Tests dismissed: {dismissed}."


def _outcome(review: QaReview, state: VerdictState) -> Literal["fail", "needs_attention", "info", "pass"]:
    if state == "failed":
        return "fail"
    if any(risk.confirmed for risk in open_risks(review, "critical")):
        return "needs_attention"
    return "pass" if state == "passed" else "info"
