from django.forms import Form
from django.http import HttpResponse, HttpResponseBadRequest

from reviews.engine.errors import InputError


def refusal(error: InputError) -> HttpResponse:
    """The page's script shows a plain-text answer to the person."""
    return HttpResponseBadRequest(str(error), content_type="text/plain; charset=utf-8")


def check(form: Form) -> None:
    """For a form with no page of its own to show errors on."""
    for field in form:
        if field.errors:
            raise InputError(f"{field.label}: {field.errors[0]}")
