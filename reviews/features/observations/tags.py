from typing import NamedTuple

from django import template

from reviews.engine.keys import make_key
from reviews.engine.schema import ProbedHunk, QaReview, TestGap
from reviews.features.observations import differences as rows
from reviews.features.tests.comparisons import why_not_comparable
from reviews.render import differences
from reviews.render.observations import PROBE_OUTCOMES, probe_counts

register = template.Library()
register.filter("difference_counts", differences.counts)
register.filter("comparison_effort", differences.effort)
register.filter("comparison_gaps", differences.gaps)
register.filter("difference_spread", differences.spread)
register.filter("difference_row", rows.row_of)
register.filter("difference_rows", rows.listed)
register.filter("broken_pages", rows.broken)
register.filter(rows.picture_at)
register.filter(differences.further_details)
register.filter(rows.first_split)
register.filter(why_not_comparable)
register.filter(probe_counts)

HUNK_TONES = {"unnoticed": "uncertain", "unreached": "uncertain", "guarded": "passed"}


class HunkRow(NamedTuple):
    hunk: ProbedHunk
    tone: str
    label: str
    gap: TestGap | None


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
