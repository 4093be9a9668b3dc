from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from localdost.ui.responses import refusal

MAX_ID = 2**63 - 1


class ImpossibleIdMiddleware(MiddlewareMixin):
    """Turns away what no database column can hold, where a query would fail."""

    def process_view(
        self, request: HttpRequest, view: object, args: object, parts: dict[str, Any]
    ) -> HttpResponse | None:
        if "\0" in request.path or any(isinstance(part, int) and part > MAX_ID for part in parts.values()):
            raise Http404
        if getattr(view, "csrf_exempt", False):  # the API and the webhook read their own bodies
            return None
        sent = (*request.GET.lists(), *request.POST.lists())
        if any("\0" in value for _, values in sent for value in values):
            return refusal("The text holds a null character. Remove it, and send it again.")
        return None
