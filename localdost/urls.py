"""Each module listed here ends in its own `urlpatterns`."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.defaults import bad_request, page_not_found, server_error

from localdost.ui.responses import refusal
from reviews.refusals import TOO_MUCH

PAGES = (
    "localdost.accounts.views.people",
    "localdost.accounts.views.session",
    "localdost.accounts.views.tokens",
    "localdost.ui.views",
    "reviews.features.actions.views",
    "reviews.features.checklist.testing_views",
    "reviews.features.checklist.views",
    "reviews.features.diff.views",
    "reviews.features.drafts.views",
    "reviews.features.github.views.connect",
    "reviews.features.github.views.connection",
    "reviews.features.github.views.watch",
    "reviews.features.github.views.webhook",
    "reviews.features.inbox.views",
    "reviews.features.notifications.views",
    "reviews.features.operations.views",
    "reviews.features.runs.views",
    "reviews.features.tests.views.runs",
    "reviews.features.tests.views.settings",
    "reviews.features.walkthroughs.views",
    "reviews.features.watches.views.memory",
    "reviews.features.watches.views.source",
    "reviews.features.watches.views.watch",
)
ENDPOINTS = (
    "reviews.api.docs",
    "reviews.features.actions.api",
    "reviews.features.checklist.api",
    "reviews.features.diff.api",
    "reviews.features.drafts.api",
    "reviews.features.github.api",
    "reviews.features.inbox.api",
    "reviews.features.notifications.api",
    "reviews.features.observations.api",
    "reviews.features.people.api",
    "reviews.features.runs.api",
    "reviews.features.tests.api",
    "reviews.features.walkthroughs.api",
    "reviews.features.watches.api",
)
NO_DATABASE = "The database does not answer, or its disk is full. Try again; the server's log says more."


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
    *(path("", include(module)) for module in PAGES),
    *(path("api/v1/", include(module)) for module in ENDPOINTS),
]
