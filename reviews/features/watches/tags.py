"""Small bar charts of a watch's last runs, one bar a run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from localdost.ui.tags import tone
from reviews.engine.wording import count
from reviews.features.watches.trends import Point, trends_of
from watches.models import Watch

register = template.Library()

STEP, HEIGHT, LOWEST = 10, 32, 2  # in the SVG's own units
FEWEST_PLACES = 12


class Bar(NamedTuple):
    x: int
    y: int
    height: int
    tone: str


class Chart(NamedTuple):
    title: str
    figure: str
    bars: list[Bar]


@register.inclusion_tag("watches/charts.html")
def watch_charts(watch: Watch) -> dict[str, Any]:
    trends = trends_of(watch)
    points = trends.points
    raised, dismissed = int(trends.total("risks_raised")), int(trends.total("risks_dismissed"))
    shares = [point.risks_dismissed / (point.risks_raised or 1) for point in points]
    charts = [
        Chart(
            "Dismissed",
            f"{dismissed / raised:.0%} of {count(raised, 'risk')}" if raised else "No risk raised",
            _bars(shares, "busy", top=1),
        ),
        Chart(
            "Flaky tests",
            f"{trends.total('tests_flaky'):,.0f} seen",
            _bars([point.tests_flaky for point in points], "warn"),
        ),
        Chart("Model cost", f"${trends.total('cost_usd'):,.2f}", _bars([p.cost_usd for p in points], "busy")),
    ]
    return {
        "trends": trends,
        "verdicts": [Bar(place * STEP, 0, HEIGHT, tone(point.verdict)) for place, point in enumerate(points)],
        "charts": charts,
        "misses": _misses(points),
    }


def _misses(points: Sequence[Point]) -> str:
    """How well the map chose the tests that ran first. Empty until one of its runs has had a break."""
    runs = [point for point in points if point.breaks_in_first_group or point.breaks_outside_first_group]
    outside = sum(point.breaks_outside_first_group for point in runs)
    breaks = outside + sum(point.breaks_in_first_group for point in runs)
    missed = sum(not point.breaks_in_first_group for point in runs)
    figures = f"{outside:,} of {count(breaks, 'broken test')}, {missed} of {count(len(runs), 'failed run')}"
    return figures if runs else ""


@register.filter
def bar_chart(bars: list[Bar]) -> SafeString:
    shapes = format_html_join("", '<rect x="{}" y="{}" width="8" height="{}" class="{}"/>', bars)
    box = f"0 0 {max(FEWEST_PLACES, len(bars)) * STEP} {HEIGHT}"
    return format_html(
        '<svg viewBox="{}" preserveAspectRatio="none" aria-hidden="true">{}</svg>', box, shapes
    )


def _bars(values: Sequence[float], colour: str, top: float = 0) -> list[Bar]:
    top = top or max(values, default=0) or 1
    heights = [max(LOWEST, round(value / top * HEIGHT)) for value in values]
    return [
        Bar(place * STEP, HEIGHT - height, height, colour if value else "quiet")
        for place, (value, height) in enumerate(zip(values, heights, strict=True))
    ]
