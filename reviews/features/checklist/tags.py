from django import template

from reviews.engine.schema import Outcome, TestToRun
from reviews.features.checklist.service import ADDED
from reviews.render.words import ANSWERS

register = template.Library()


@register.filter
def outcome_tone(item: Outcome) -> str:
    return "retest" if item.retest and item.result != "failed" else item.result or ""


@register.filter
def answer_words(result: str) -> str:
    return ANSWERS.get(result, result).capitalize()


@register.filter
def is_added(item: TestToRun) -> bool:
    return item.key.startswith(ADDED)
