"""The probe in a line. Nothing that a test printed is used."""

from collections import Counter

from reviews.engine.schema import Probe, QaReview
from reviews.engine.wording import count, listing
from reviews.render.markdown import Formatter, bullets

PROBE_OUTCOMES = {
    "unnoticed": "unnoticed by any test",
    "guarded": "guarded",
    "unreached": "reached by no test",
    "unproved": "inconclusive",
}
MOST_NAMED = 3


def probe_counts(probe: Probe) -> str:
    counts = Counter[str](hunk.outcome for hunk in probe.hunks)
    parts = [(counts[outcome], words) for outcome, words in PROBE_OUTCOMES.items() if counts[outcome]]
    parts += [(probe.not_tried, "beyond the budget")] if probe.not_tried else []
    told = (f"{f'{n:,}' if place else count(n, 'hunk')} {words}" for place, (n, words) in enumerate(parts))
    return ", ".join(told) or "no hunk to undo"


def probe_line(review: QaReview, fmt: Formatter) -> str:
    """A Markdown bullet, or nothing."""
    if not (probe := review.probe):
        return ""
    gaps = [fmt.place(hunk.place) for hunk in probe.hunks if hunk.outcome == "unnoticed"]
    guarded = next((hunk for hunk in probe.hunks if hunk.outcome == "guarded"), None)
    named = [f"The tests still pass with {listing(gaps, MOST_NAMED)} undone."] if gaps else []
    named += [f"{fmt.code(guarded.guard or '')} guards {fmt.place(guarded.place)}."] if guarded else []
    return bullets([" ".join([f"**Probe:** {probe_counts(probe)}.", *named])])
