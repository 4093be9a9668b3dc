from collections import Counter
from collections.abc import Sequence
from typing import Any

from django import template

from reviews.engine.schema import TestCase
from reviews.features.diff.notes import notes_of
from reviews.features.walkthroughs.page import entries
from reviews.models import Run
from reviews.render.words import result_words

register = template.Library()


@register.inclusion_tag("walkthroughs/entries.html")
def walkthrough_entries(run: Run) -> dict[str, Any]:
    return {"run": run, "entries": entries(run), "notes": len(notes_of(run))}


@register.filter
def paragraphs(text: str) -> list[str]:
    return list(filter(None, text.split("\n\n")))


@register.filter
def tally(cases: Sequence[TestCase]) -> list[tuple[str, str]]:
    """A result and its words for each way in which the cases ended, such as "3 passed"."""
    counts = Counter((case.result, case.cause) for case in cases)
    return [
        (result, f"{number:,} {result_words(result, cause)}") for (result, cause), number in counts.items()
    ]
