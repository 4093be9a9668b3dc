"""The bundles, and what lets a phone install the app. None needs a sign-in or holds any data."""

import hashlib
import json

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import path, re_path, reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from localdost.ui.bundles import bundle
from localdost.ui.tags import bundle_url

CONTENT_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8"}
CANVAS = "#f6f5f2"
ICONS = (("icon", 192, "any"), ("icon", 512, "any"), ("maskable", 512, "maskable"))


@login_not_required
@require_safe
@cache_control(public=True, max_age=365 * 24 * 3600, immutable=True)
def serve_bundle(request: HttpRequest, kind: str) -> HttpResponse:
    return HttpResponse(bundle(kind).content, content_type=CONTENT_TYPES[kind])


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"app/{name}-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": use,
        }
        for name, size, use in ICONS
    ]
    described = {
        "id": "/",
        "name": "localdost",
        "short_name": "localdost",
        "description": "What a change could break, and what is left to test.",
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": CANVAS,
        "theme_color": CANVAS,
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@login_not_required
@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_offline_page())


def _offline_page() -> str:
    """Rendered without the request, as the browser keeps it for whoever comes next."""
    return render_to_string("ui/offline.html")


@login_not_required
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    config = {
        # The page names each bundle's version, so any change makes a new worker and a new cache.
        "cache": f"localdost-{hashlib.sha256(_offline_page().encode()).hexdigest()[:12]}",
        "offline": reverse("offline"),
        "files": [
            bundle_url("css"),
            bundle_url("js"),
            static("icon.svg"),
            static("django_htmx/htmx-2.min.js"),
        ],
        "icon": static("app/icon-192.png"),
        "badge": static("app/badge-96.png"),
    }
    script = render_to_string("ui/sw.js", {"config": json.dumps(config)})
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")


urlpatterns = [
    re_path(r"^app\.(?P<kind>css|js)$", serve_bundle, name="bundle"),
    path("manifest.webmanifest", manifest, name="manifest"),
    path("offline/", offline, name="offline"),
    path("sw.js", service_worker, name="service-worker"),
]
