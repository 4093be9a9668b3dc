from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from localdost.ui.bundles import bundle

CONTENT_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8"}


@login_not_required
@require_safe
@cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)
def serve_bundle(request: HttpRequest, kind: str) -> HttpResponse:
    return HttpResponse(bundle(kind).content, content_type=CONTENT_TYPES[kind])


urlpatterns = [re_path(r"^app\.(?P<kind>css|js)$", serve_bundle, name="bundle")]
