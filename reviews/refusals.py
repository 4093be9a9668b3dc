"""How a page shows that a service refused. The API has the same in api/errors.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from localdost.ui.responses import refusal
from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_BODY_BYTES, MAX_FORM_FIELDS, MB
from reviews.engine.redact import redact
from watches.forges.github.errors import GitHubError

# Their messages are written for the person who asked.
REFUSALS = (InputError, GitHubError)
TOO_MUCH: dict[type[Exception], str] = {
    RequestDataTooBig: f"The request is over {MAX_BODY_BYTES // MB} MB. Send less text.",
    TooManyFieldsSent: f"The request has over {MAX_FORM_FIELDS:,} fields. Send fewer.",
    TooManyFilesSent: "localdost takes no uploaded files. Send the text in a field.",
}


class RefusalMiddleware(MiddlewareMixin):
    """Answers a refusal for which the view has no better place."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal(redact(str(error))) if isinstance(error, REFUSALS) else None


@contextmanager
def refused_by_message(request: HttpRequest, lead: str = "") -> Iterator[None]:
    """A refusal ends the block, and is shown at the top of the next page."""
    try:
        yield
    except REFUSALS as error:
        messages.error(request, f"{lead} {error}".lstrip())


@contextmanager
def refused_on_form(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """A refusal ends the block, and is shown on the form with what was typed."""
    try:
        yield
    except REFUSALS as error:
        form.add_error(field, str(error))


def checked(form: BaseForm) -> dict[str, Any]:
    """For a form with no page of its own to show errors on."""
    for field in form:
        if field.errors:
            raise InputError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data
