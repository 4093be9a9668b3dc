from typing import Any

from django.http import Http404, HttpRequest
from django.utils.deprecation import MiddlewareMixin

MAX_ID = 2**63 - 1


class ImpossibleIdMiddleware(MiddlewareMixin):
    """An address that names what no database column can hold is not found, where a query would fail."""

    def process_view(self, request: HttpRequest, view: object, args: object, parts: dict[str, Any]) -> None:
        if "\0" in request.path or any(isinstance(part, int) and part > MAX_ID for part in parts.values()):
            raise Http404
