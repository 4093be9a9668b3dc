from django import template

from reviews.engine.schema import Outcome, TestAtRisk, TestToRun
from reviews.engine.verdict import seen_passing
from reviews.features.checklist.service import ADDED
from reviews.features.checklist.testing import open_items
from reviews.render.items import ORIGINS
from reviews.render.words import ANSWERS

register = template.Library()
register.filter(open_items)


@register.filter
def outcome_tone(item: Outcome) -> str:
    return "retest" if item.retest and item.result != "failed" else item.result or ""


@register.filter
def answer_words(result: str) -> str:
    return ANSWERS.get(result, result).capitalize()


@register.filter
def origin_words(item: TestToRun) -> str:
    return ORIGINS[item.basis]


@register.filter
def can_hold_up(test: TestToRun | TestAtRisk) -> bool:
    """Whether dismissing this automated test could change the verdict."""
    is_needed = isinstance(test, TestAtRisk) or test.priority == "must"
    return is_needed and not seen_passing(test) and test.cause != "change"


@register.filter
def is_added(item: TestToRun) -> bool:
    return item.key.startswith(ADDED)
