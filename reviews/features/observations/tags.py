from typing import NamedTuple

from django import template

from reviews.engine.keys import make_key
from reviews.engine.schema import Claim, ComparedPage, ProbedHunk, QaReview, TestGap
from reviews.models import Run
from reviews.render.observations import PROBE_OUTCOMES, page_counts, probe_counts

register = template.Library()
register.filter(page_counts)
register.filter(probe_counts)

HUNK_TONES = {"unnoticed": "uncertain", "unreached": "uncertain", "guarded": "passed"}


class PageRow(NamedTuple):
    page: ComparedPage
    claim: Claim | None  # its risk, or its checklist item
    has_pictures: bool  # the store removes the oldest files when it is full


class HunkRow(NamedTuple):
    hunk: ProbedHunk
    tone: str
    label: str
    gap: TestGap | None


@register.simple_tag
def differing_pages(run: Run, review: QaReview) -> list[PageRow]:
    if not (comparison := review.page_comparison):
        return []
    claims = {claim.key: claim for claim in review.claims()}
    kept = set(run.kept_artifacts.values_list("name", flat=True))
    return [
        PageRow(page, claims.get(page.key or ""), all({p.before, p.after} <= kept for p in page.pictures))
        for page in comparison.with_outcome("broken") + comparison.with_outcome("changed")
    ]


@register.filter
def unvisited_pages(review: QaReview) -> list[ComparedPage]:
    return review.page_comparison.with_outcome("not_visited") if review.page_comparison else []


@register.filter
def compared_page(claim: Claim, review: QaReview) -> ComparedPage | None:
    pages = review.page_comparison.pages if review.page_comparison else []
    return next((page for page in pages if page.key == claim.key), None)


@register.simple_tag
def probed_hunks(review: QaReview) -> list[HunkRow]:
    gaps = {gap.evidence: gap for gap in review.test_gaps if gap.proved}
    by_key = {gap.key: gap for gap in review.test_gaps}

    def gap_of(hunk: ProbedHunk) -> TestGap | None:
        if hunk.outcome == "unreached":
            return by_key.pop(make_key("gap", hunk.place.file), None)  # offered once for a file
        return gaps.get(hunk.place) if hunk.outcome == "unnoticed" else None

    order = list(PROBE_OUTCOMES)
    return [
        HunkRow(
            hunk,
            HUNK_TONES.get(hunk.outcome, "quiet"),
            PROBE_OUTCOMES[hunk.outcome].capitalize(),
            gap_of(hunk),
        )
        for hunk in sorted(review.probe.hunks if review.probe else [], key=lambda h: order.index(h.outcome))
    ]
