"""Compares a review with a fixture's expected answer, and turns the counts into metrics."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from reviews.engine.schema import CodeRef, QaReview, Risk, TestToRun, at_least
from reviews.evals.fixture import Expected, ExpectedRisk, ExpectedTest, LineRange

LINE_TOLERANCE = 3
FAMILIES = ({"auth", "guard_removed"}, {"response_shape", "public_api"})

Counts = Counter[str]
Metrics = dict[str, float | None]  # None where there was nothing to measure


class Score(NamedTuple):
    counts: Counts
    misses: list[str]  # in words, for whoever improves the prompt


def match_risks(expected: Sequence[ExpectedRisk], risks: Sequence[Risk]) -> dict[int, int]:
    """Pairs positions one to one, as many as possible; required risks are served first."""
    owner: dict[int, int] = {}

    def place(wanted: int, tried: set[int]) -> bool:
        for position, risk in enumerate(risks):
            if position not in tried and _matches(expected[wanted], risk):
                tried.add(position)
                if position not in owner or place(owner[position], tried):
                    owner[position] = wanted
                    return True
        return False

    for wanted in sorted(range(len(expected)), key=lambda position: expected[position].optional):
        place(wanted, set())
    return {wanted: position for position, wanted in owner.items()}


def _matches(expected: ExpectedRisk, risk: Risk) -> bool:
    kinds = {expected.kind, *expected.or_kinds}
    related = kinds.union(*(family for family in FAMILIES if family & kinds))
    return (risk.kind in related or expected.kind == "other") and _is_at(
        expected, risk.evidence[0], LINE_TOLERANCE
    )


def _is_at(place: LineRange, ref: CodeRef, tolerance: int = 0) -> bool:
    return ref.file == place.file and place.lines[0] - tolerance <= ref.line <= place.lines[1] + tolerance


def score_risks(expected: Expected, shown: Sequence[Risk]) -> Score:
    pairs = match_risks(expected.risks, shown)
    required = {position for position, risk in enumerate(expected.risks) if not risk.optional}
    counts = Counter(
        shown=len(shown),
        matched=len(pairs),
        expected=len(required),
        found=len(required & pairs.keys()),
        on_controls=len(shown) * expected.negative_control,
        on_innocent=sum(any(_is_at(p, r.evidence[0]) for p in expected.must_not_flag) for r in shown),
    )
    missed = (expected.risks[position] for position in sorted(required - pairs.keys()))
    wrong = (risk for position, risk in enumerate(shown) if position not in pairs.values())
    misses = [f"missed {risk.kind} at {risk.file}:{risk.lines[0]}" for risk in missed]
    misses += [f"unexpected {risk.kind} at {risk.evidence[0]}: {risk.title}" for risk in wrong]
    return Score(counts, misses)


def score_review(expected: Expected, review: QaReview, unverified: QaReview) -> Score:
    """`unverified` is the review as it would have stood without the verifier."""
    counts, misses = score_risks(expected, review.shown_risks)
    after, before = match_risks(expected.risks, review.shown_risks), unverified.risks
    shown_before = match_risks(expected.risks, unverified.shown_risks)
    counts.update(
        raised=len(before),
        raised_matched=len(match_risks(expected.risks, before)),
        lost=sum(not expected.risks[position].optional for position in shown_before.keys() - after.keys()),
        reviews=1,
        complete=int(review.coverage.status == "complete"),
        passes=len(review.passes),
        first_round=sum(done.rounds == 1 and not done.errors for done in review.passes),
        rounds=sum(done.rounds for done in review.passes),
        tokens=sum((done.input_tokens or 0) + (done.output_tokens or 0) for done in review.passes),
        micro_usd=round(sum(done.cost_usd or 0 for done in review.passes) * 1e6),
    )
    for measure, held, miss in _other_checks(expected, review, after):
        counts.update({measure: 1, f"{measure}_held": int(held)})
        if not held:
            misses.append(miss)
    return Score(counts, [*misses, *review.coverage.missing])


def _other_checks(
    expected: Expected, review: QaReview, pairs: dict[int, int]
) -> Iterator[tuple[str, bool, str]]:
    for wanted, risk in ((expected.risks[e], review.shown_risks[r]) for e, r in pairs.items()):
        yield "details", at_least(risk.severity, wanted.min_severity), f"only {risk.severity}: {risk.title}"
        for path in wanted.also_cites:
            yield "details", any(ref.file == path for ref in risk.evidence), f"did not cite {path}"
    for test in expected.what_to_test:
        measure = "selection" if test.existing_test else "details"
        held = any(_is_that_test(test, item) for item in review.what_to_test)
        yield measure, held, f"no test for {test.existing_test or ' and '.join(test.must_mention)}"
    for stale in expected.tests_at_risk:
        held = any(t.path == stale.path and stale.line in (0, t.test_line) for t in review.tests_at_risk)
        yield "at_risk", held, f"did not name {stale.path} as at risk"
    for files in expected.impact_areas:
        areas = ({*area.files}.union(*area.chains) for area in review.impact_areas)
        yield "details", any(area.issuperset(files) for area in areas), f"no area holds {', '.join(files)}"
    dropped = {entry.signal for entry in review.dropped}
    for kind in expected.signals_kept:
        raised = {signal.id for signal in review.signals if signal.kind == kind}
        yield "details", bool(raised) and not raised & dropped, f"{kind} was dropped or never raised"
    if expected.no_tests:
        yield "details", not review.what_to_test, "asked for tests"
    if expected.regression_scope:
        level = review.regression_scope.level
        yield "details", level in expected.regression_scope, f"regression scope is {level}"
    if expected.user_visible is not None:
        visible = review.release_notes_impact.user_visible
        yield "details", visible == expected.user_visible, f"userVisible is {str(visible).lower()}"


def _is_that_test(expected: ExpectedTest, item: TestToRun) -> bool:
    text = " ".join(filter(None, (item.scenario, *(item.steps or ()), item.data, item.expected))).casefold()
    is_that_file = not expected.existing_test or item.existing_test == expected.existing_test
    return is_that_file and all(word.casefold() in text for word in expected.must_mention)


def metrics(counts: Counts) -> Metrics:
    def share(part: str, whole: str) -> float | None:
        return counts[part] / counts[whole] if counts[whole] else None

    after, before = share("matched", "shown"), share("raised_matched", "raised")
    return {
        "risksShown": counts["shown"],
        "precision": after,
        "precisionBeforeVerifier": before,
        "verifierLift": None if after is None or before is None else after - before,
        "lostToVerifier": counts["lost"],
        "recall": share("found", "expected"),
        "negativeControlRisks": counts["on_controls"],
        "mustNotFlagHits": counts["on_innocent"],
        "testSelection": share("selection_held", "selection"),
        "testsAtRiskRecall": share("at_risk_held", "at_risk"),
        "otherExpectations": share("details_held", "details"),
        "complete": share("complete", "reviews"),
        "firstRoundPassRate": share("first_round", "passes"),
        "roundsPerPass": share("rounds", "passes"),
        "tokens": counts["tokens"],
        "costUsd": counts["micro_usd"] / 1e6,
    }


def median_metrics(runs: Sequence[Counts]) -> Metrics:
    measured = [metrics(counts) for counts in runs]
    values = {name: [value for run in measured if (value := run[name]) is not None] for name in measured[0]}
    return {name: round(median(found), 4) if found else None for name, found in values.items()}
