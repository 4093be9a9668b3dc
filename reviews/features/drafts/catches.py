"""A draft that passes on the base and fails on the head is evidence about its commit."""

from reviews.engine.drafts.records import DraftedTest
from reviews.engine.evidence import AddedItems, Proof
from reviews.engine.keys import make_key
from reviews.engine.schema import CodeRef, Risk
from reviews.features.runs.evidence import add_evidence, assessed
from reviews.models import Run


def record_catch(run: Run, draft: DraftedTest, by: str) -> None:
    reason = f"The drafted test `{draft.path}` passes on the base and fails on the head."
    review = assessed(run)  # a later review of the commit may lack the risks that the draft was written for
    keys = [risk.key for risk in review.risks if risk.key in draft.scenario.risk_keys] if review else []
    for key in keys:
        add_evidence(run, Proof(key=key, reason=reason, by=by))
    if not keys:
        add_evidence(run, AddedItems(risks=[_risk_of(draft, reason)], by=by))


def _risk_of(draft: DraftedTest, reason: str) -> Risk:
    """For a change in behaviour that the review had not foreseen."""
    scenario = draft.scenario
    return Risk(
        key=make_key("caught", scenario.key),
        basis="ran",
        title=f"A drafted test fails since this change: {scenario.title}",
        kind="other",
        severity="high",  # so that the verdict waits until a person has judged it
        likelihood="likely",
        why=f"{reason} If the change was meant, mark this as not a risk.",
        user_impact="What worked one way before now works another way.",
        evidence=[scenario.at or CodeRef(file=next(iter(scenario.files), draft.path), line=0)],
        confidence=1,
    )
