"""The ways in which a page refuses, and offers a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from reviews.engine.errors import InputError
from reviews.engine.limits import MAX_BODY_BYTES, MAX_FORM_FIELDS, MB
from reviews.engine.redact import redact

TOO_MUCH: dict[type[Exception], str] = {
    RequestDataTooBig: f"The request is over {MAX_BODY_BYTES // MB} MB. Send less text.",
    TooManyFieldsSent: f"The request has over {MAX_FORM_FIELDS:,} fields. Send fewer.",
    TooManyFilesSent: "localdost takes no uploaded files. Send the text in a field.",
}


def refusal(reason: str, status: int = 400) -> HttpResponse:
    """The page's script shows a plain-text answer to the person."""
    return HttpResponse(reason, "text/plain; charset=utf-8", status=status)


class RefusalMiddleware(MiddlewareMixin):
    """Answers an InputError for which the view has no better place."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal(redact(str(error))) if isinstance(error, InputError) else None


@contextmanager
def refused_by_message(request: HttpRequest, lead: str = "") -> Iterator[None]:
    """An InputError ends the block, and is shown at the top of the next page."""
    try:
        yield
    except InputError as error:
        messages.error(request, f"{lead} {error}".lstrip())


@contextmanager
def refused_on_form(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """An InputError ends the block, and is shown on the form with what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))


def checked(form: BaseForm) -> dict[str, Any]:
    """For a form with no page of its own to show errors on."""
    for field in form:
        if field.errors:
            raise InputError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data


def download(text: str, name: str, kind: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(text, f"text/{kind}; charset=utf-8", headers=headers)
