"""How often one person may call. A write can start a job or spend money, so those of pages count too."""

import logging
import math
from typing import Any

from django.core.cache import caches
from django.http import HttpResponse
from django.utils.connection import ConnectionProxy
from django.utils.deprecation import MiddlewareMixin
from rest_framework.permissions import SAFE_METHODS
from rest_framework.settings import api_settings
from rest_framework.throttling import UserRateThrottle

from localdost.ui.responses import refusal

logger = logging.getLogger(__name__)


class Throttle(UserRateThrottle):
    """Counts a person's reads and writes apart, across all their tokens."""

    cache: Any = ConnectionProxy(caches, "throttles")
    scope = "read"

    def get_rate(self) -> str:
        return str(api_settings.DEFAULT_THROTTLE_RATES[self.scope])

    def allow_request(self, request: Any, view: Any) -> bool:
        self.scope = "read" if request.method in SAFE_METHODS else "write"
        self.num_requests, self.duration = self.parse_rate(self.get_rate())
        try:
            return super().allow_request(request, view)
        except OSError as error:  # on a full disk, people must still read, and remove a watch
            logger.error("A request was not counted: %s", error)
            return True


class PageWriteMiddleware(MiddlewareMixin):
    def process_view(self, request: Any, view: Any, *arguments: object) -> HttpResponse | None:
        if request.method in SAFE_METHODS or request.path.startswith("/api/"):
            return None
        throttle = Throttle()
        if not request.user.is_authenticated or throttle.allow_request(request, view):
            return None
        seconds = math.ceil(throttle.wait() or 1)
        response = refusal(f"That is too many changes in one minute. Try again in {seconds} s.", 429)
        response["Retry-After"] = str(seconds)
        return response
