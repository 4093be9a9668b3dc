"""The reviewer: reads the change, and writes claims beside those that scripts proved."""

from reviews.engine.analysis import Analysis, Draft
from reviews.engine.options import ReviewOptions
from reviews.engine.passes import brief
from reviews.engine.passes.answers import ReviewAnswer
from reviews.engine.passes.conversation import Question, Received, Validated
from reviews.engine.passes.paging import LISTS_SHARE, CodeContext, PagedPrompt
from reviews.engine.passes.prompt_text import joined
from reviews.engine.passes.review_validator import ReviewValidator
from reviews.engine.schema import Claim, Risk, TestGap, TestToRun


def reviewer_question(
    system: str, analysis: Analysis, rules: Draft, context: CodeContext, options: ReviewOptions
) -> Question[ReviewAnswer, Draft]:
    proved = _proved(rules)
    drafted = [item for item in rules.what_to_test if not item.found_by_tool]
    settled = {signal for risk in proved.risks for signal in risk.signals}
    signals = [signal for signal in analysis.shown_signals if signal.id not in settled]
    share = context.message_bytes // LISTS_SHARE
    opening = brief.opening(analysis, options, share, with_memory=True)
    # The code comes before the hints, so that it is read on its own terms first.
    closing = joined(
        brief.tests_section(analysis, share),
        brief.impact_section(analysis, share),
        brief.proved_section(proved, share),
        brief.checklist_section(rules, share),
        brief.lenses_section(analysis),
        brief.signals_section(signals),
        brief.dismissals_section(options, share),
        "Review this change now, and answer with the JSON object.",
    )
    prompt = PagedPrompt(opening, closing, context.diff, context.related, context.message_bytes)

    def check(answer: ReviewAnswer, received: Received) -> Validated[Draft]:
        seen, undelivered = prompt.lines_seen(received), prompt.undelivered(received)
        due = [s for s in signals if not undelivered or s.line in seen.get(s.file, ())]
        for signal in due:
            seen.setdefault(signal.file, set()).add(signal.line)
        validated = ReviewValidator(analysis, seen, options, proved, drafted).check(answer, due)
        return validated._replace(value=validated.value.model_copy(update={"undelivered": undelivered}))

    # A push that only adds an empty commit, or rewords one, finds its answer already paid for.
    aside = joined(brief.commits_section(analysis, share // 2), brief.earlier_section(options, share))
    return Question(system, prompt.messages, ReviewAnswer, check, "high", aside)


def _proved(rules: Draft) -> Draft:
    """What no model may take away. Its ids start with p, to stand apart from the reviewer's."""
    proved = [risk for risk in rules.risks if risk.found_by_tool]
    ids = {risk.id: f"p{n}" for n, risk in enumerate(proved, 1)}

    def renumbered(claim: Claim) -> Claim | None:
        if not claim.found_by_tool:
            return None
        if isinstance(claim, TestToRun | TestGap):
            return claim.model_copy(update={"risk_ids": [ids[old] for old in claim.risk_ids if old in ids]})
        return claim.model_copy(update={"id": ids[claim.id]}) if isinstance(claim, Risk) else claim

    return rules.map_claims(renumbered).model_copy(update={"dropped": []})
