"""Each module in a views package, and in the API's, brings its own `urlpatterns`."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, URLResolver, include, path
from django.views.defaults import bad_request, page_not_found, server_error

from localdost.discovery import import_submodules, in_features
from localdost.ui.responses import TOO_MUCH, refusal

VIEW_PACKAGES = ("localdost.accounts.views", "localdost.ui.views", *in_features("views"))
NO_DATABASE = "The database does not answer, or its disk is full. Try again; the server's log says more."


def _patterns(*packages: str) -> list[URLPattern | URLResolver]:
    modules = (module for package in packages for module in import_submodules(package))
    return [pattern for module in modules for pattern in getattr(module, "urlpatterns", ())]


def handler400(request: HttpRequest, exception: Exception) -> HttpResponse:
    if sentence := TOO_MUCH.get(type(exception)):
        return refusal(sentence, 413)
    return bad_request(request, exception)


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "There is no such endpoint. See /api/v1/docs/."}, status=404)
    return page_not_found(request, exception)


def handler500(request: HttpRequest) -> HttpResponse:
    is_api = request.path.startswith("/api/")
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return JsonResponse({"detail": NO_DATABASE}, status=503) if is_api else refusal(NO_DATABASE, 503)
    if is_api:
        return JsonResponse({"detail": "The server failed. Its log says why."}, status=500)
    return server_error(request)


urlpatterns = [
    *_patterns(*VIEW_PACKAGES),
    path("api/v1/", include(_patterns("reviews.api.docs", *in_features("api")))),
]
