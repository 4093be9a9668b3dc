"""Every refusal is {"detail": "one sentence"}, with "fields" when single fields are at fault."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError as FormError
from django.http import Http404
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from reviews.engine.redact import redact
from reviews.refusals import REFUSALS, TOO_MUCH


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, REFUSALS):
        return Response({"detail": redact(str(error))}, 400)
    if sentence := TOO_MUCH.get(type(error)):
        return Response({"detail": sentence}, 413)
    if isinstance(error, ValidationError | FormError):
        named = as_serializer_error(error)
        fields = {name: list(_sentences(problems)) for name, problems in named.items()}
        general = fields.pop("non_field_errors", None)
        detail = " ".join(general or (f"{name}: {problems[0]}" for name, problems in fields.items()))
        return Response({"detail": detail, "fields": fields}, 400)
    if isinstance(error, Http404):
        error = NotFound("Nothing is at this address. Check the id.")
    return exception_handler(error, context)


def _sentences(problems: object) -> Iterator[str]:
    if isinstance(problems, dict | list):
        for problem in problems.values() if isinstance(problems, dict) else problems:
            yield from _sentences(problem)
    else:
        yield str(problems)
