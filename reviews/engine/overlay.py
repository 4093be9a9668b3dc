"""Lays evidence over a stored review. Entries come oldest first, and the last word on a thing counts."""

from collections.abc import Sequence
from functools import reduce
from typing import TypeVar

from reviews.engine.checklist.untested import with_untested
from reviews.engine.coverage.findings import combined, measured_gaps, standing_gaps
from reviews.engine.evidence import (
    AddedItems,
    EarlierClaims,
    Evidence,
    Items,
    Measured,
    NotARisk,
    PagesCompared,
    Probed,
    Proof,
    RemovedItem,
    TestResults,
    Tick,
)
from reviews.engine.marks import Item, Marks
from reviews.engine.schema import (
    SEVERITIES,
    Claim,
    Difference,
    PageComparison,
    QaReview,
    Risk,
    TestAtRisk,
    TestCase,
    TestToRun,
    VerifierNote,
)
from reviews.engine.test_results import CaseIndex, join_runs, most_telling

C = TypeVar("C", bound=Claim)


def lay_over(review: QaReview, evidence: Sequence[Evidence]) -> QaReview:
    evidence = _without_removed(evidence)
    pages = next((entry for entry in reversed(evidence) if isinstance(entry, PagesCompared)), None)
    comparison = pages.comparison if pages else review.page_comparison
    if pages and comparison:
        evidence = _with_lasting_marks(evidence, pages)
        comparison = _with_differences(comparison, pages.risks)
    probed = next((entry for entry in reversed(evidence) if isinstance(entry, Probed)), None)
    results = [entry for entry in evidence if isinstance(entry, TestResults)]
    tested = next((entry for entry in reversed(results) if entry.run.is_final), None)
    added = [
        entry
        for entry in evidence
        if isinstance(entry, Items)
        and (isinstance(entry, AddedItems) or any(entry is last for last in (pages, probed, tested)))
    ]
    test_run = reduce(join_runs, (entry.run for entry in results), review.test_run)
    index = CaseIndex(test_run)
    marks = Marks(evidence)
    from_ci = {entry.key: entry for entry in evidence if isinstance(entry, Tick) and entry.source == "ci"}
    dismissals = {entry.key: entry.reason for entry in evidence if isinstance(entry, NotARisk)}
    proofs = {entry.key: entry for entry in evidence if isinstance(entry, Proof)}
    earlier = next((entry for entry in evidence if isinstance(entry, EarlierClaims)), EarlierClaims())

    def settled(item: Item) -> Item:
        cases = cases_of(item, index)
        item = _with_result(item, cases, from_ci.get(item.key), marks.standing.get(item.key))
        return marks.listed_on(item)

    def with_carried(prefix: str, items: list[Item], others: list[Item]) -> list[Item]:
        keys = {item.key for item in items}
        kept = [item for item in others if item.key not in keys and marks.keep(item.key, review.head)]
        return _extended(prefix, items, [item.model_copy(update={"carried": True}) for item in kept])

    measured = [entry.coverage for entry in evidence if isinstance(entry, Measured)]
    measured += filter(None, (entry.run.executed for entry in results))
    coverage = combined([review.line_coverage, *measured])
    tests = _extended("t", review.what_to_test, [test for entry in added for test in entry.what_to_test])
    tests = with_untested(tests, review.if_untested or (), coverage)
    tests = with_carried("t", tests, earlier.what_to_test)
    at_risk = with_carried("k", review.tests_at_risk, earlier.tests_at_risk)
    listed = {item.key for item in tests} | {item.key for item in at_risk}
    off_the_list = [
        *(marks.listed_on(item) for item in earlier.what_to_test if item.key not in listed),
        *(marks.listed_on(item) for item in earlier.tests_at_risk if item.key not in listed),
    ]
    found = _extended("r", review.risks, [risk for entry in added for risk in entry.risks])
    found = _extended("r", found, [risk for risk in earlier.risks if all(risk.key != r.key for r in found)])
    broken: dict[str, list[str]] = {}
    for test in tests:
        failures = [str(case) for case in cases_of(test, index) if case.cause == "change"]
        for risk_id in test.risk_ids:
            broken.setdefault(risk_id, []).extend(failures)
    risks = [
        _with_proof(risk, proofs.get(risk.key)).model_copy(
            update={
                "dismissed": dismissals.get(risk.key, risk.dismissed),
                "failed_tests": list(dict.fromkeys(broken.get(risk.id, []))),
            }
        )
        for risk in found
    ]
    gaps = [gap for entry in added for gap in entry.test_gaps]
    gaps += measured_gaps(coverage, review.area_of) if measured else ()
    review = review.model_copy(
        update={
            "risks": sorted(risks, key=lambda risk: SEVERITIES.index(risk.severity)),
            "what_to_test": [settled(test) for test in tests],
            "tests_at_risk": [settled(test) for test in at_risk],
            "earlier_items": [item for item in off_the_list if item.marks] or None,
            "test_gaps": standing_gaps(_extended("g", review.test_gaps, gaps), coverage),
            "line_coverage": coverage,
            "test_run": test_run,
            "page_comparison": comparison,
            "differences": comparison.differences if comparison else [],
            "probe": probed.probe if probed else review.probe,
        }
    )
    return review.model_copy(update={"below_threshold": sum(map(review.is_below_threshold, review.risks))})


def item_files(review: QaReview, key: str) -> set[str]:
    """The files whose change makes an earlier tick on this item worthless."""
    for at_risk in review.tests_at_risk:
        if at_risk.key == key:
            return {at_risk.path, *at_risk.specs, *([at_risk.evidence.file] if at_risk.evidence else [])}
    for test in (*review.what_to_test, *(review.if_untested or ())):
        if test.key == key:
            area_files = [
                file for area in review.impact_areas if area.id == test.area_id for file in area.files
            ]
            cited = [ref.file for risk in review.risks if risk.id in test.risk_ids for ref in risk.evidence]
            return {*(test.files or area_files), *cited, *filter(None, [test.existing_test])}
    return set()


def _with_lasting_marks(evidence: Sequence[Evidence], pages: PagesCompared) -> list[Evidence]:
    """A difference's key changes when it does, so a mark on one that still shows holds after any push."""
    keys = {item.key for item in pages.what_to_test} if pages.comparison.compared else set()
    return [
        entry.model_copy(update={"outdated": False})
        if isinstance(entry, Tick) and entry.key in keys
        else entry
        for entry in evidence
    ]


def _with_differences(comparison: PageComparison, risks: Sequence[Risk]) -> PageComparison:
    """A comparison that an earlier version stored has only its pages."""
    if comparison.compared or comparison.differences:
        return comparison
    by_key = {risk.key: risk for risk in risks}
    differences = [
        Difference(
            key=page.key or page.address,
            kind=("overflow" if page.summary.startswith("scrolls") else "error")
            if page.outcome == "broken"
            else ("text" if page.removed_text or page.added_text else "looks"),
            where=page.address,
            summary=page.summary,
            severity=risk.severity if (risk := by_key.get(page.key or "")) else None,
            places=[page.address],
            cause=risk.evidence[0] if risk and risk.evidence else None,
            before="\n".join(page.removed_text),
            after="\n".join(page.added_text),
            details=page.details,
            pictures=page.pictures,
        )
        for page in (*comparison.with_outcome("broken"), *comparison.with_outcome("changed"))
    ]
    return comparison.model_copy(update={"differences": differences})


def _without_removed(evidence: Sequence[Evidence]) -> list[Evidence]:
    removed: set[str] = set()
    kept: list[Evidence] = []
    for entry in reversed(evidence):
        if isinstance(entry, RemovedItem):
            removed.add(entry.key)
        elif isinstance(entry, AddedItems):
            items = [item for item in entry.what_to_test if item.key not in removed]
            entry = entry.model_copy(update={"what_to_test": items})
        kept.append(entry)
    return kept[::-1]


def _extended(prefix: str, claims: Sequence[C], added: Sequence[C]) -> list[C]:
    """An item added again under its key replaces the earlier one, and keeps its number."""
    by_key = {claim.key: claim for claim in added}
    extended = [
        by_key.pop(claim.key).model_copy(update={"id": claim.id}) if claim.key in by_key else claim
        for claim in claims
    ]
    numbered = enumerate(by_key.values(), len(claims) + 1)
    return extended + [claim.model_copy(update={"id": f"{prefix}{number}"}) for number, claim in numbered]


def cases_of(item: TestToRun | TestAtRisk, index: CaseIndex) -> list[TestCase]:
    if isinstance(item, TestAtRisk):
        return index.cases(item.specs, None) if item.specs else index.cases([item.path], item.title)
    return index.cases([item.existing_test], item.existing_title) if item.existing_test else []


def _with_result(item: Item, cases: Sequence[TestCase], ci: Tick | None, manual: Tick | None) -> Item:
    """Any failure outranks any pass, so a tick never hides what a runner saw.

    A push cannot clear a person's failure: that stands until a person has seen the fix work.
    """
    ticks = [tick for tick in (manual, ci) if tick and tick.result]
    outcomes = [_from_tick(tick) for tick in ticks if not tick.outdated or tick.result == "failed"]
    if cases:
        case = most_telling(cases)
        ran: dict[str, object] = {"result": case.result, "result_source": "runner", "cause": case.cause}
        if case.cause == "change" and isinstance(item, TestAtRisk):
            ran["basis"] = "ran"
        outcomes.append(ran)
    update = min(outcomes, key=_rank, default={})
    if item.is_automated and manual and manual.result == "skipped" and not manual.outdated:
        update["dismissed"] = manual.note or None
    if manual and manual.result and manual.outdated:
        if update.get("result") in (None, "not_run", "skipped") or update["result_source"] == "manual":
            update["retest"] = True
        if isinstance(item, TestToRun) and manual.result == "failed":
            update["priority"] = "must"
    return item.model_copy(update=update)


def _rank(outcome: dict[str, object]) -> tuple[int, int]:
    source = ("runner", "ci", "manual").index(str(outcome["result_source"]))
    if outcome["result"] == "failed":
        counts = outcome.get("cause") == "change" or outcome["result_source"] == "manual"
        return 0 if counts else 1, source
    # Of two passes the person's is shown, since it can answer a risk that a green test cannot.
    return 2 if outcome["result"] in ("passed", "flaky") else 3, -source


def _from_tick(tick: Tick) -> dict[str, object]:
    return {
        "result": tick.result,
        "result_source": tick.source,
        "result_by": tick.by or None,
        "result_at": tick.at or None,
        "result_commit": tick.commit or None,
        "result_note": tick.note or None,
        "ci_job": tick.ci_job,
        "ci_url": tick.ci_url,
    }


def _with_proof(risk: Risk, proof: Proof | None) -> Risk:
    if not proof:
        return risk
    note = VerifierNote(status="confirmed", reason=proof.reason, evidence=proof.evidence)
    return risk.model_copy(update={"basis": "ran", "verifier": note})
