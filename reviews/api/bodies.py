"""Reading what a request sends, and answering with a document."""

import json
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from pydantic import BaseModel
from rest_framework.exceptions import NotFound, ParseError, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer


class BoundedJSONParser(JSONParser):
    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            data = json.loads(body)
            # Refuses NaN, infinities and half characters, which no answer could repeat.
            json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body is not JSON: {error}") from None
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        return data


class IgnoreAcceptHeader(DefaultContentNegotiation):
    """Each endpoint has one format, so asking a CSV export for text/csv is no reason to refuse."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def _refuse_unknown(request: Request, serializer: Serializer[Any]) -> None:
    """A misspelt field would otherwise be answered with success, and change nothing."""
    if unknown := set(request.data).difference(serializer.fields):
        raise ValidationError({name: ["There is no such field."] for name in sorted(unknown)})


def read_body(request: Request, shape: type[Serializer[Any]], **options: Any) -> dict[str, Any]:
    serializer = shape(data=request.data, context={"request": request}, **options)
    _refuse_unknown(request, serializer)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def document_answer(document: BaseModel | None, if_missing: str = "") -> Response:
    if not document:
        raise NotFound(if_missing)
    return Response(document.model_dump(mode="json"))


def read_query(request: Request, shape: type[Serializer[Any]]) -> dict[str, Any]:
    serializer = shape(data=request.query_params.dict())
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
