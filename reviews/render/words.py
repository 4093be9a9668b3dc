"""The words that the terminal, the comment and the pages all use for the same things."""

from collections import Counter

from reviews.engine.schema import (
    AreaSource,
    Basis,
    Cause,
    Claim,
    Doubt,
    ImpactArea,
    LineCoverage,
    Outcome,
    QaReview,
    Result,
    ReviewPass,
    SuiteOutcome,
    TestCase,
    TestRun,
    VerdictState,
)
from reviews.engine.wording import count

VERDICTS: dict[VerdictState, str] = {
    "failed": "Failed",
    "incomplete": "Incomplete",
    "needs_testing": "Needs testing",
    "not_tested": "Not tested",
    "passed": "Passed",
}
BASES: dict[Basis, str] = {
    "ran": "shown by a run",
    "script": "proved by script",
    "likely": "likely",
    "verifier": "confirmed by the verifier",
    "none": "not checked",
}
CAUSES: dict[Cause, str] = {
    "change": "fails because of this change",
    "preexisting": "already fails on the base",
    "unknown": "fails, cause unknown",
}
ANSWERS = {"passed": "as intended", "failed": "wrong"}  # a person's marks on a difference
DOUBTS: dict[Doubt, str] = {
    "unsteady": "failed and then passed; not seen on the base",
    "fails_differently": "already fails on the base, but with other values",
}
SUITE_OUTCOMES: dict[SuiteOutcome, str] = {
    "ran": "ran",
    "could_not_install": "could not install",
    "could_not_run": "could not run",
    "timed_out": "timed out",
    "no_tests": "no test ran",
    "not_run": "not run",
    "cancelled": "cancelled",
}
AREA_SOURCES: dict[AreaSource, str] = {
    "owner_map": "the areas in review.yml",
    "route": "its routes",
    "spec_link": "the tests that use it",
    "component": "its components",
    "path": "its folder",
    "codeowners": "CODEOWNERS",
    "reviewer": "the model",
}


def source_words(area: ImpactArea) -> str:
    return ", ".join(AREA_SOURCES[source] for source in area.via)


def basis_words(claim: Claim) -> str:
    if not claim.confirmed and claim.verifier.status == "uncertain":
        return "the verifier is unsure"
    return BASES[claim.basis]


def result_words(result: Result, cause: Cause | None = None) -> str:
    return CAUSES[cause] if result == "failed" and cause else result.replace("_", " ")


def case_words(case: TestCase) -> str:
    if case.doubt:
        return DOUBTS[case.doubt]
    is_excused = case.result == "not_run" and case.cause
    return (
        "not reached, and cannot run on the base either"
        if is_excused
        else result_words(case.result, case.cause)
    )


def is_notable(case: TestCase) -> bool:
    return case.result in ("failed", "flaky") or (case.result == "not_run" and bool(case.message))


def outcome_words(item: Outcome, is_difference: bool = False) -> str:
    """Empty while the item has no result."""
    if item.retest:
        return "failed by hand, retest" if item.result == "failed" else "retest"
    if item.dismissed and item.result_source == "manual":
        return "dismissed"
    if not item.result:
        return ""
    if is_difference and item.result_source == "manual" and item.result in ANSWERS:
        return ANSWERS[item.result]
    place = {"manual": " by hand", "ci": " in CI"}.get(item.result_source or "", "")
    return result_words(item.result, item.cause) + place


def no_items_words(review: QaReview) -> str:
    """Empty unless the checklist is."""
    return "" if review.manual_items else "Nothing was found to test by hand."


def run_counts(run: TestRun) -> str:
    counts = Counter(
        {"change": "broken by the change", "preexisting": "already failing"}.get(case.cause or "", "failed")
        if case.result == "failed"
        else result_words(case.result)
        for case in run.cases
    )
    order = ("broken by the change", "failed", "already failing", "flaky", "passed", "skipped", "not run")
    return ", ".join(f"{counts[word]:,} {word}" for word in order if counts[word]) or "no test ran"


def size_words(review: QaReview) -> str:
    stats = review.stats
    return f"{count(stats.files, 'file')}, +{stats.additions:,} −{stats.deletions:,}"


def completeness_words(review: QaReview) -> str:
    record = review.coverage
    ranges = f"{record.hunks_delivered:,} of {count(record.hunks, 'changed range')}"
    signals = f"{record.signals_disposed} of {count(record.signals_shown, 'signal')}"
    return f"{record.status.capitalize()}: {ranges}, {signals}"


def line_coverage_words(coverage: LineCoverage | None) -> str:
    if not coverage or not (coverage.hit or coverage.missed or coverage.unreached):
        return "No data on which changed lines ran"
    total = count(coverage.hit + coverage.missed + coverage.unknown, "changed line")
    words = f"Tests executed {coverage.hit:,} of {total}"
    if coverage.measured_at == "base":
        words += " on the base"
    elif coverage.hit and not coverage.was_exercised:
        words += ", on import"
    return f"{words}; no data for {coverage.unknown:,}" if coverage.unknown else words


def executed_words(review: QaReview) -> str:
    """Empty where nothing was measured, or no changed line can execute."""
    lines = review.line_coverage
    return line_coverage_words(lines) if lines and (lines.hit or lines.missed or lines.unknown) else ""


def pass_words(done: ReviewPass) -> str:
    parts = [f"{done.backend} {done.model}", count(done.rounds, "round"), f"{done.duration_ms / 1000:.1f} s"]
    if done.input_tokens is not None:
        parts.append(f"{done.input_tokens:,} tokens in, {done.output_tokens or 0:,} out")
    if done.cost_usd:
        parts.append(f"about ${done.cost_usd:.3f}")
    return ", ".join([*parts, "reused"] if done.cached else parts)


def is_harmless(review: QaReview) -> bool:
    """Whether one line says it all."""
    has_claims = review.differences or any(True for _ in review.claims())
    run, is_green = review.test_run, not review.verdict or review.verdict.state == "passed"
    has_news = run and (run.missing or not is_green or any(map(is_notable, run.cases)))
    return not (review.behaviour_changed or has_claims or has_news or review.coverage.missing)
