"""Tags and filters that every template has, without a `load`."""

from datetime import datetime, timedelta
from functools import cache

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from localdost.ui.bundles import bundle

register = template.Library()

TONES = {
    "bad": ("failed", "critical", "high", "must", "error"),
    "warn": ("needs_testing", "incomplete", "medium", "uncertain", "flaky", "retest"),
    "good": ("passed", "confirmed", "done", "complete", "watching"),
    "busy": ("running", "queued", "fetching", "testing"),
}


@register.simple_tag
def bundle_url(kind: str) -> str:
    return f"{reverse('bundle', args=[kind])}?v={bundle(kind).version}"


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """The shapes in templates/icons/NAME.svg, drawn on a 24-unit grid in the text's colour."""
    shapes = render_to_string(f"icons/{name}.svg")
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{}</svg>', shapes)


@register.filter
def tone(value: str) -> str:
    return next((name for name, values in TONES.items() if value in values), "quiet")


@register.filter
def words(value: str) -> str:
    return value.replace("_", " ")


@register.simple_tag
def status(value: str, label: str = "") -> SafeString:
    """A dot and a word, so that colour is never the only sign."""
    return format_html('<span class="status {}">{}</span>', tone(value), label or words(value).capitalize())


@register.filter
def ago(moment: datetime | str) -> SafeString:
    when = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    minutes = int((timezone.now() - when).total_seconds() // 60)
    if minutes < 1:
        text = "just now"
    elif minutes < 60:
        text = f"{minutes}m ago"
    elif minutes < 24 * 60:
        text = f"{minutes // 60}h ago"
    elif minutes < 30 * 24 * 60:
        text = f"{minutes // (24 * 60)}d ago"
    else:
        text = f"{when.day} {when:%b %Y}"
    exact = f"{when:%Y-%m-%d %H:%M %Z}"
    return format_html('<time datetime="{}" title="{}">{}</time>', when.isoformat(), exact, text)


@register.filter
def duration(elapsed: timedelta | int) -> str:
    """Takes a timedelta, or milliseconds."""
    seconds = elapsed.total_seconds() if isinstance(elapsed, timedelta) else elapsed / 1000
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {int(seconds % 60)} s"


@register.filter
def number(value: int) -> str:
    return f"{value:,}"


@register.filter
def percent(fraction: float) -> str:
    return f"{fraction:.0%}"
