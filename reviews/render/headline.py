"""A review in one line of plain text, for a phone's lock screen. A template writes it, never a model."""

from reviews.engine.schema import QaReview
from reviews.engine.verdict import open_must_tests, open_risks
from reviews.engine.wording import clip, count
from reviews.render.text import one_line

MAX_HEADLINE_LENGTH = 119
MAX_AREA_LENGTH = 24


def headline(review: QaReview, subject: str, merged: bool = False) -> str:
    """Takes an assessed review. `subject` is such as "PR #58" or "Merge 7c6d5e4"."""
    area = clip(_leading_area(review), MAX_AREA_LENGTH)
    gap = " " if " " in subject else ", "  # a bare branch name would run into the area's
    start = gap.join(filter(None, (clip(subject, 32), area)))
    return clip(one_line(f"{start}: {_news(review, merged)}"), MAX_HEADLINE_LENGTH)


def _leading_area(review: QaReview) -> str:
    names = {area.id: area.area for area in review.impact_areas}
    wanted = [*(risk.area_id for risk in review.shown_risks), *review.regression_scope.area_ids]
    return next((names[area_id] for area_id in wanted if area_id in names), "")


def _news(review: QaReview, merged: bool) -> str:
    assert review.verdict
    state, reason = review.verdict.state, review.verdict.reason
    risks = open_risks(review)
    if state == "failed" and (shown := next((risk for risk in risks if risk.failed_tests), None)):
        return (
            f"{shown.kind.replace('_', ' ')} risk confirmed, {count(len(shown.failed_tests), 'test')} failed."
        )
    if state == "incomplete":
        return f"review incomplete. {reason}"
    if state != "needs_testing" or not risks:
        return reason.replace(" before merging", " now") if merged else reason
    worst = "critical" if any(risk.severity == "critical" for risk in risks) else "high"
    number = sum(risk.severity == worst for risk in risks)
    flows = len(open_must_tests(review))
    advice = f" Test {count(flows, 'flow')} {'now' if merged else 'before merge'}." if flows else ""
    return f"{count(number, f'{worst} risk')} unconfirmed by tests.{advice}"
