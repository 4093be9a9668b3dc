"""For monitors, which have no account. The health answers tell a stranger nothing but up or down."""

import logging

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from reviews.features.operations.monitoring import Metrics, disk_has_room, worker_is_alive

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
def health(request: HttpRequest, needs_worker: bool = False) -> HttpResponse:
    if not disk_has_room():
        logger.error("The disk that holds LOCALDOST_HOME is full.")
        return JsonResponse({"status": "disk full"}, status=503)
    try:
        has_worker = worker_is_alive()
    except DatabaseError as error:
        logger.error("The database does not answer: %s", error)
        return JsonResponse({"status": "no database"}, status=503)
    if needs_worker and not has_worker:
        return JsonResponse({"status": "no worker"}, status=503)
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not (token := settings.LOCALDOST_METRICS_TOKEN):
        return JsonResponse({"detail": "Metrics are off. Set LOCALDOST_METRICS_TOKEN."}, status=404)
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(given, token):
        refusal = {"detail": "Send LOCALDOST_METRICS_TOKEN as a Bearer token."}
        return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Metrics()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


urlpatterns = [
    path("health", health, name="health"),
    path("health/worker", health, {"needs_worker": True}, name="health-worker"),
    path("metrics", metrics, name="metrics"),
]
