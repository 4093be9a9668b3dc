"""The words that pages share with the terminal and the comment, and small lookups."""

import re
from collections.abc import Mapping

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from reviews.engine.schema import CodeRef, TestAtRisk
from reviews.render import words
from reviews.render.text import printable

register = template.Library()

for shared in (
    words.basis_words,
    words.completeness_words,
    words.line_coverage_words,
    words.outcome_words,
    words.pass_words,
    words.run_counts,
    words.size_words,
):
    register.filter(shared.__name__, shared)

STAGES = {
    "fetch": "Read the change",
    "scope": "Find what changed",
    "impact": "Trace the impact",
    "signals": "Look for signals",
    "rules": "Apply the rules",
    "merge": "Write the review",
}


@register.filter
def stage_words(name: str) -> str:
    return STAGES.get(name, name[:1].upper() + name[1:])


@register.filter
def prose(text: str) -> SafeString:
    """Escaped text in which `code` is the only markup."""
    return SafeString(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(printable(text))))


@register.filter
def lookup(mapping: Mapping[str, object], key: str) -> object:
    return mapping.get(key)


@register.filter
def stale_line(test: TestAtRisk) -> CodeRef | None:
    return CodeRef(file=test.path, line=test.test_line) if test.test_line else None
