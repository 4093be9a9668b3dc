from django import template
from django.utils.safestring import SafeString

from reviews.engine.change import split_lines
from reviews.features.drafts.page import DraftsPage
from reviews.models import Run
from reviews.render.highlight import lexer_for, line_html
from reviews.render.plans import page_html

register = template.Library()

# Each result and state borrows the colour and icon of the run status that is nearest to it.
STATUSES = {
    **dict.fromkeys(("catches", "refused"), "failed"),
    **dict.fromkeys(("covers", "guards"), "passed"),
    **dict.fromkeys(("fails_on_both", "flaky", "waiting"), "needs_testing"),
    **dict.fromkeys(("checking", "approved"), "running"),
    "cannot_run": "incomplete",
    "not_written": "not_tested",
    "declined": "cancelled",
}


@register.filter
def as_status(value: str) -> str:
    return STATUSES.get(value, value)


@register.filter
def due_words(step: str) -> str:
    return "Being repaired" if step == "repair" else "Not run yet"


@register.simple_tag(takes_context=True)
def drafts_of(context: template.Context, run: Run) -> DraftsPage:
    """One for the whole page, however many items ask."""
    page: DraftsPage = context.render_context.dicts[0].setdefault("drafts", DraftsPage(run))  # type: ignore[assignment,arg-type]
    return page


@register.simple_tag
def highlighted(path: str, code: str) -> SafeString:
    lexer = lexer_for(path)
    return SafeString("\n".join(line_html(lexer, line) for line in split_lines(code)))


@register.filter
def report_html(text: str) -> SafeString:
    return SafeString(page_html(text))
