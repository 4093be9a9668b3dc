"""From a draft to the review that is stored: what survives, in which order, and what was not covered."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.keys import derive_key, make_key
from reviews.engine.options import ReviewOptions
from reviews.engine.redact import redact_model
from reviews.engine.risk_folding import fold_risks
from reviews.engine.schema import (
    PRIORITIES,
    SEVERITIES,
    AffectedTest,
    BelowFloor,
    Claim,
    DroppedClaim,
    QaReview,
    ReviewCoverage,
    Risk,
    Severity,
    Stats,
    TestGap,
    TestToRun,
    at_least,
)
from reviews.engine.scope.records import ChangeScope
from reviews.engine.scope.unchecked import unread
from reviews.engine.wording import count, listing

C = TypeVar("C", bound=Claim)
Linked = TypeVar("Linked", TestToRun, TestGap)


def merge(analysis: Analysis, draft: Draft, options: ReviewOptions) -> QaReview:
    scope = analysis.scope
    show_from = _milder(options.show_from, options.block_on or "critical")
    dismissals = {dismissal.key: dismissal.reason for dismissal in options.dismissals}

    standing = [_as_verified(risk, show_from) for risk in _standing(draft.risks, scope)]
    floors = {risk.id: _floor(risk, analysis, options) for risk in standing}
    risks, folded_into = fold_risks(
        [
            risk.model_copy(update={"dismissed": dismissals.get(risk.key)})
            for risk in standing
            if risk.confidence >= floors[risk.id]
        ]
    )
    risk_ids = {risk.id: f"r{number}" for number, risk in enumerate(risks, 1)}
    risk_ids |= {folded: risk_ids[winner] for folded, winner in folded_into.items()}
    tests = [_relinked(test, risk_ids) for test in _standing(draft.what_to_test, scope)]

    review = QaReview(
        base=analysis.change.base.commit,
        head=analysis.change.head.commit,
        stats=_stats(scope),
        behaviour_changed=bool(scope.behavioural_files),
        summary=draft.summary,
        impact_areas=draft.impact_areas,
        unmapped_files=draft.unmapped_files,
        risks=_numbered("r", risks),
        what_to_test=_numbered("t", sorted(tests, key=lambda test: PRIORITIES.index(test.priority))),
        if_untested=draft.if_untested,
        tests_at_risk=_numbered("k", _standing(draft.tests_at_risk, scope)),
        test_gaps=_numbered("g", [_relinked(gap, risk_ids) for gap in _standing(draft.test_gaps, scope)]),
        regression_scope=draft.regression_scope,
        release_notes_impact=draft.release_notes_impact,
        signals=analysis.signals,
        dropped=draft.dropped,
        dropped_by_verifier=[_dropped(claim) for claim in draft.claims() if _is_dropped(claim)],
        below_floor=[
            BelowFloor(id=risk.id, title=risk.title, confidence=risk.confidence, floor=floors[risk.id])
            for risk in standing
            if risk.id not in risk_ids
        ],
        show_from=show_from,
        lenses=[lens.name for lens in analysis.lenses],
        coverage=_coverage(analysis, draft),
        line_coverage=analysis.line_coverage,
        affected_tests=[
            AffectedTest(path=test.path, via=list(test.via), confidence=test.confidence)
            for test in analysis.impact.affected.tests
        ],
        notes=analysis.notes,
        passes=draft.passes,
    )
    hidden = sum(map(review.is_below_threshold, review.risks))
    return redact_model(review.model_copy(update={"below_threshold": hidden}))


def _milder(first: Severity, second: Severity) -> Severity:
    return max(first, second, key=SEVERITIES.index)


def _is_protected(claim: Claim) -> bool:
    """A verifier cannot unprove a script, and it reads the very text that an injection hides in."""
    return claim.found_by_tool or (isinstance(claim, Risk) and claim.kind == "prompt_injection")


def _is_dropped(claim: Claim) -> bool:
    return claim.verifier.status == "refuted" and not _is_protected(claim)


def _standing(claims: Sequence[C], scope: ChangeScope) -> list[C]:
    """The claims that were not refuted, each with a key of its own."""
    standing = []
    seen: Counter[str] = Counter()
    for claim in claims:
        if _is_dropped(claim):
            continue
        key = claim.key or derive_key(claim, scope)
        seen[key] += 1
        note = claim.verifier
        if note.status == "refuted":
            note = note.model_copy(update={"status": "uncertain"})
        unique = key if seen[key] == 1 else make_key(key, str(seen[key]))
        standing.append(claim.model_copy(update={"key": unique, "verifier": note}))
    return standing


def _as_verified(risk: Risk, show_from: Severity) -> Risk:
    severity = _milder(risk.severity, risk.verifier.severity or risk.severity)
    # Lowering a protected risk out of sight would drop it by another name.
    if _is_protected(risk) and not at_least(severity, show_from):
        severity = _milder(risk.severity, show_from)
    return risk if risk.kind == "prompt_injection" else risk.model_copy(update={"severity": severity})


def _floor(risk: Risk, analysis: Analysis, options: ReviewOptions) -> float:
    if _is_protected(risk):
        return 0
    lens_floors = (lens.confidence_floor for lens in analysis.lenses if risk.source == f"lens:{lens.name}")
    return max([options.min_confidence, *lens_floors])


def _relinked(item: Linked, risk_ids: dict[str, str]) -> Linked:
    links = list(dict.fromkeys(risk_ids[old] for old in item.risk_ids if old in risk_ids))
    update: dict[str, object] = {"risk_ids": links}
    if item.risk_ids and not links and isinstance(item, TestToRun) and item.priority == "must":
        update["priority"] = "should"  # the risk that made it urgent is gone
    return item.model_copy(update=update)


def _numbered(prefix: str, claims: Sequence[C]) -> list[C]:
    return [claim.model_copy(update={"id": f"{prefix}{number}"}) for number, claim in enumerate(claims, 1)]


def _dropped(claim: Claim) -> DroppedClaim:
    note = claim.verifier
    return DroppedClaim(
        id=claim.id, title=claim.label, reason=note.reason, evidence=note.evidence, named_test=note.named_test
    )


def _stats(scope: ChangeScope) -> Stats:
    additions = sum(file.additions for file in scope.files)
    deletions = sum(file.deletions for file in scope.files)
    return Stats(files=len(scope.files), additions=additions, deletions=deletions, changed_lines=additions)


def _coverage(analysis: Analysis, draft: Draft) -> ReviewCoverage:
    hunks = sum(len(file.hunks) for file in analysis.scope.files)
    shown = {signal.id for signal in analysis.shown_signals}
    disposed = {signal for risk in draft.risks for signal in risk.signals}
    disposed |= {dropped.signal for dropped in draft.dropped}

    missing = [*draft.missing, *analysis.missing]
    if draft.undelivered:
        ranges = count(len(draft.undelivered), "changed range")
        missing.append(f"The reviewer never saw {ranges}: {listing(draft.undelivered)}.")
    missing += unread(analysis.scope)
    if left := shown - disposed:
        missing.append(f"{count(len(left), 'signal')} got no answer.")
    if not draft.missing:
        missing += [f"The {done.role}'s answer failed its checks." for done in draft.passes if done.errors]
    return ReviewCoverage(
        status="incomplete" if missing else "complete",
        hunks=hunks,
        hunks_delivered=hunks - len(draft.undelivered),
        undelivered=draft.undelivered,
        signals_shown=len(shown),
        signals_disposed=len(shown & disposed),
        signals_not_shown=len(analysis.signals) - len(shown),
        uncovered_files=[file.path for file in analysis.scope.files if file.unread and not file.ignored],
        missing=missing,
    )
