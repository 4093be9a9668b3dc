"""The two passes in order, and what the review says when one of them fails."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.limits import KB
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.conversation import ModelOutcome, ModelSession, ask_model
from reviews.engine.passes.model import Model
from reviews.engine.passes.paging import gather_code
from reviews.engine.passes.reviewer import reviewer_question
from reviews.engine.passes.verifier import open_claims, verifier_question, with_notes
from reviews.engine.schema import ReviewPass
from reviews.engine.wording import clip, count

MAX_ERRORS_KEPT = 20
Stage = Callable[[str], AbstractContextManager[Callable[[str], None]]]


class ModelRole(NamedTuple):
    model: Model
    system: str


class ModelReview(NamedTuple):
    reviewer: ModelRole
    verifier: ModelRole
    session: ModelSession
    options: ReviewOptions

    def read(self, analysis: Analysis, rules: Draft, stage: Stage) -> Draft:
        if not analysis.scope.behavioural_files:
            return rules
        with stage("reviewer") as log:
            context = gather_code(analysis, self.options.max_prompt_kb * KB)
            question = reviewer_question(self.reviewer.system, analysis, rules, context, self.options)
            reviewed = ask_model(self.reviewer.model, question, self.session, log)
        if reviewed.value is None:
            return _recorded(rules, "reviewer", self.reviewer.model, reviewed, "Only the rules ran.")
        draft = _recorded(
            reviewed.value, "reviewer", self.reviewer.model, reviewed, "What failed is left out."
        )
        if not (self.options.verify and open_claims(draft)):
            return draft
        with stage("verifier") as log:
            rulings = verifier_question(self.verifier.system, analysis, draft, context, self.options)
            verified = ask_model(self.verifier.model, rulings, self.session, log)
        notes = {} if verified.errors or verified.failure else verified.value or {}
        return _recorded(
            with_notes(draft, notes), "verifier", self.verifier.model, verified, "Verifier unavailable."
        )


def _recorded(
    draft: Draft,
    role: Literal["reviewer", "verifier"],
    model: Model,
    outcome: ModelOutcome[Any],
    consequence: str,
) -> Draft:
    errors = [clip(error, 300) for error in (outcome.failure, *outcome.errors) if error][:MAX_ERRORS_KEPT]
    record = ReviewPass(
        role=role,
        backend=model.backend,
        model=model.name,
        rounds=outcome.rounds,
        duration_ms=outcome.duration_ms,
        input_tokens=outcome.usage.input_tokens,
        output_tokens=outcome.usage.output_tokens,
        cost_usd=round(outcome.usage.cost_usd, 6),
        cached=outcome.rounds > 0 and not outcome.paid_rounds,
        errors=errors,
        files_read=sorted({read.file for read in outcome.received.reads}) or None,
    )
    cause = outcome.failure or f"The {role}'s last answer failed {count(len(outcome.errors), 'check')}."
    missing = [*draft.missing, f"{cause} {consequence}"] if errors else draft.missing
    return draft.model_copy(update={"passes": [*draft.passes, record], "missing": missing})
