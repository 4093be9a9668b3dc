from typing import Any

from django import template
from django.utils.safestring import SafeString

from reviews.engine.schema import CodeRef
from reviews.features.diff.figure import Figure
from reviews.features.runs.evidence import missed_lines
from reviews.features.runs.page import RunPage
from reviews.render.diff import size_html

register = template.Library()


@register.inclusion_tag("diff/excerpt.html", takes_context=True)
def cited_lines(context: template.RequestContext, page: RunPage, ref: CodeRef) -> dict[str, Any]:
    file = page.cited_files.get(ref.file)
    missed_lines(page.run, page.review)  # spares the figure a second reading of the review
    figure = Figure(context["request"], page.run, file, ref).show_citation() if file else None
    return {"ref": ref, "figure": figure}


@register.simple_tag
def diff_size(additions: int, deletions: int) -> SafeString:
    return SafeString(size_html(additions, deletions))
