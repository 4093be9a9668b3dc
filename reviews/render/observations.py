"""The page comparison and the probe in a line each. Nothing that the app or a test printed is used."""

from collections import Counter

from reviews.engine.schema import PageComparison, Probe, QaReview
from reviews.engine.wording import count, listing
from reviews.render.markdown import Formatter, bullets

PAGE_OUTCOMES = {"broken": "broken", "changed": "changed", "same": "unchanged", "not_visited": "not visited"}
PROBE_OUTCOMES = {
    "unnoticed": "unnoticed by any test",
    "guarded": "guarded",
    "unreached": "reached by no test",
    "unproved": "inconclusive",
}
MOST_NAMED = 3


def page_counts(comparison: PageComparison) -> str:
    counts = Counter[str](page.outcome for page in comparison.pages)
    parts = (f"{counts[outcome]:,} {words}" for outcome, words in PAGE_OUTCOMES.items() if counts[outcome])
    return ", ".join(parts) or "none reached"


def probe_counts(probe: Probe) -> str:
    counts = Counter[str](hunk.outcome for hunk in probe.hunks)
    parts = [(counts[outcome], words) for outcome, words in PROBE_OUTCOMES.items() if counts[outcome]]
    parts += [(probe.not_tried, "beyond the budget")] if probe.not_tried else []
    told = (f"{f'{n:,}' if place else count(n, 'hunk')} {words}" for place, (n, words) in enumerate(parts))
    return ", ".join(told) or "no hunk to undo"


def observed_lines(review: QaReview, fmt: Formatter) -> str:
    """Markdown bullets, or nothing."""
    lines = []
    if comparison := review.page_comparison:
        notable = comparison.with_outcome("broken") + comparison.with_outcome("changed")
        named = [f"{fmt.code(page.address)} {fmt.plain(page.summary)}." for page in notable[:MOST_NAMED]]
        if not notable:
            skipped = comparison.with_outcome("not_visited")[:MOST_NAMED]
            named = [f"{fmt.code(page.address)}: {fmt.prose(page.summary)}" for page in skipped]
        if fmt.run_url and any(page.pictures for page in notable):
            named.append(f"[Pictures]({fmt.run_url}#pages)")
        lines.append(" ".join([f"**Pages before and after:** {page_counts(comparison)}.", *named]))
    if probe := review.probe:
        gaps = [fmt.place(hunk.place) for hunk in probe.hunks if hunk.outcome == "unnoticed"]
        guarded = next((hunk for hunk in probe.hunks if hunk.outcome == "guarded"), None)
        named = [f"The tests still pass with {listing(gaps, MOST_NAMED)} undone."] if gaps else []
        named += [f"{fmt.code(guarded.guard or '')} guards {fmt.place(guarded.place)}."] if guarded else []
        lines.append(" ".join([f"**Probe:** {probe_counts(probe)}.", *named]))
    return bullets(lines)
