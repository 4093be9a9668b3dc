"""The words that pages share with the terminal and the comment, and small lookups."""

from collections.abc import Mapping
from typing import NamedTuple

from django import template
from django.utils.safestring import SafeString

from reviews.engine.areas.build import MAX_AREA_ROUTES, MAX_AREA_TESTS
from reviews.engine.schema import CodeRef, ImpactArea, TestAtRisk
from reviews.engine.wording import count
from reviews.features.runs.page import RunPage
from reviews.render import words
from reviews.render.places import place_link
from reviews.render.problems import failed_by_hand, problem_line
from reviews.render.prose_html import prose_html

register = template.Library()

for shared in (
    words.basis_words,
    words.completeness_words,
    words.executed_words,
    words.line_coverage_words,
    words.no_items_words,
    words.outcome_words,
    words.pass_words,
    words.run_counts,
    words.size_words,
    words.source_words,
    failed_by_hand,
    place_link,
    problem_line,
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
    return SafeString(prose_html(text))


@register.filter
def lookup(mapping: Mapping[str, object], key: str) -> object:
    return mapping.get(key)


@register.filter
def stale_line(test: TestAtRisk) -> CodeRef | None:
    return CodeRef(file=test.path, line=test.test_line) if test.test_line else None


@register.filter
def on_github(ref: CodeRef, page: RunPage) -> str:
    return page.github_url(ref)


@register.filter
def route_count(area: ImpactArea) -> str:
    return _at_least(len(area.routes), MAX_AREA_ROUTES, "route")


@register.filter
def test_count(area: ImpactArea) -> str:
    return _at_least(len(area.tests), MAX_AREA_TESTS, "test file")


def _at_least(listed: int, most: int, noun: str) -> str:
    """An area's lists are cut."""
    return f"{listed} or more {noun}s" if listed >= most else count(listed, noun)


class ChainStep(NamedTuple):
    kind: str
    name: str


@register.filter
def paths(area: ImpactArea) -> list[list[ChainStep]]:
    """Each chain of the area, from a changed file to a route or a test."""

    def kind(name: str, place: int, chain: list[str]) -> str:
        if place == 0:
            return "changed"
        # A route's label is its path, perhaps after a method. No file's path starts with a slash.
        if name in area.routes or name.split(" ", 1)[-1].startswith("/"):
            return "route"
        return "test" if place == len(chain) - 1 else "file"

    return [
        [ChainStep(kind(name, place, chain), name) for place, name in enumerate(chain)]
        for chain in area.chains
    ]
