"""What changed for users, in the words that the terminal, the comment and the pages share."""

from reviews.engine.redact import redact
from reviews.engine.schema import Compared, Difference, PageComparison, QaReview, TestToRun
from reviews.engine.wording import clip, count, listing
from reviews.render.markdown import REDACTED_LENGTH, Formatter
from reviews.render.places import place_markdown
from reviews.render.text import one_line

MAX_WHERE_LENGTH = 120
MAX_SUMMARY_LENGTH = 300
MOST_GAPS_IN_SHORT = 2


def counts(review: QaReview) -> str:
    """Such as "No difference in 412 responses on 37 routes and 9 mails". Never good news with no count."""
    comparison = review.page_comparison or PageComparison()
    seen = comparison.compared or Compared()
    routes = f" on {count(seen.routes, 'route')}" if seen.routes else ""
    visited = sum(page.outcome != "not_visited" for page in comparison.pages)
    amounts = [
        count(number, noun) + suffix
        for number, noun, suffix in (
            (seen.responses, "response", routes),
            (seen.browser_pages, "page", " in the tests' browser"),
            (seen.mails, "mail", ""),
            (visited, "page", " of the started app"),
        )
        if number
    ]
    found = count(len(review.differences), "difference") if review.differences else ""
    if not amounts:
        return found or "Nothing was compared"
    return f"{found or 'No difference'} in {listing(amounts, len(amounts))}"


def effort(comparison: PageComparison) -> str:
    """What lies behind the counts, in sentences."""
    seen = comparison.compared or Compared()
    sentences = (
        (seen.tests, f"{count(seen.tests, 'test')} ran on both sides."),
        (seen.drawn, f"Chromium drew {count(seen.drawn, 'page')}."),
        (seen.access_checks, f"{count(seen.access_checks, 'request')} went signed out or as another user."),
    )
    return " ".join(sentence for number, sentence in sentences if number)


def gaps(comparison: PageComparison) -> list[str]:
    """A sentence of prose for each thing that was not compared."""
    return [
        *comparison.not_compared,
        *(f"No compared page uses `{path}`." for path in comparison.undrawn),
        *(
            f"`{p.address}` was not visited. {p.summary}".strip()
            for p in comparison.with_outcome("not_visited")
        ),
    ]


def in_short(review: QaReview) -> list[str]:
    """The sentences that a harmless change's one line gets."""
    if not review.page_comparison:
        return []
    left_out = gaps(review.page_comparison)
    rest = len(left_out) - MOST_GAPS_IN_SHORT
    more = [f"Also not compared: {rest:,} more."] if rest > 0 else []
    return [f"{counts(review)}.", *left_out[:MOST_GAPS_IN_SHORT], *more]


def spread(difference: Difference) -> str:
    """Empty for one that was seen once."""
    others = len(difference.places) - 1
    times = f"seen {difference.times_seen:,} times" if difference.times_seen > 1 else ""
    return ", ".join(filter(None, (times, f"also in {count(others, 'other place')}" if others > 0 else "")))


def further_details(difference: Difference) -> list[str]:
    """Those that neither `before` nor `after` tells already."""
    return [
        line for line in difference.details if line not in difference.before and line not in difference.after
    ]


def clipped(difference: Difference) -> tuple[str, str]:
    """Its `where` and its `summary`, which hold words that the app wrote."""

    def short(text: str, length: int) -> str:
        return clip(redact(one_line(text[:REDACTED_LENGTH])), length)

    return short(difference.where, MAX_WHERE_LENGTH), short(difference.summary, MAX_SUMMARY_LENGTH)


def as_markdown(difference: Difference, fmt: Formatter) -> str:
    where, summary = clipped(difference)
    return f"{place_markdown(where, fmt)}: {fmt.prose(summary)}"


def other_items(review: QaReview) -> list[TestToRun]:
    """The checklist, without what stands among the differences."""
    keys = {difference.key for difference in review.differences}
    return [item for item in review.manual_items if item.key not in keys]
