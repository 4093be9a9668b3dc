"""Serves files that the change's own code wrote, so none is ever a type that a browser would run."""

import logging
import os
import re

from django.core.files import File
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from localdost.base.storage import storage
from localdost.ui.responses import refusal
from reviews.engine.limits import MB
from reviews.lookups import find_run

logger = logging.getLogger(__name__)

SHOWN_INLINE = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webm": "video/webm",
    ".mp4": "video/mp4",
    ".txt": "text/plain; charset=utf-8",
}
HEADERS = {
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Accept-Ranges": "bytes",
    "Content-Encoding": "identity",  # keeps the gzip middleware away from byte ranges
}
MAX_RANGE_BYTES = 4 * MB


@require_safe
def show_artifact(request: Request, pk: int, name: str) -> HttpResponseBase:
    if not (artifact := find_run(pk).kept_artifacts.filter(name=name).order_by("run").last()):
        raise Http404
    kind = SHOWN_INLINE.get(os.path.splitext(name)[1])
    try:
        file = storage().open(artifact.location)
        # Safari plays a video only from a server that answers ranges.
        if kind and (places := asked_range(request.headers.get("Range", ""), file.size)) is not None:
            with file:
                return _part(file, places, kind)
    except FileNotFoundError:
        raise Http404 from None
    except OSError as error:
        logger.error("The artifact store does not answer: %s", error)
        return refusal("The artifact store does not answer. The server's log says why.", 503)
    content_type = kind or "application/octet-stream"
    response = FileResponse(
        file, filename=name, as_attachment=not kind, content_type=content_type, headers=HEADERS
    )
    response.block_size = file.DEFAULT_CHUNK_SIZE
    return response


def asked_range(header: str, size: int) -> range | None:
    """None for anything but one range of bytes, which the whole file answers."""
    if not (asked := re.fullmatch(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))", header)):
        return None
    first = int(asked[1]) if asked[1] else max(0, size - int(asked[3]))
    return range(first, min(int(asked[2] or size) + 1, size, first + MAX_RANGE_BYTES))


def _part(file: "File[bytes]", places: range, kind: str) -> HttpResponse:
    if not places:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{file.size}"})
    file.seek(places.start)
    headers = HEADERS | {"Content-Range": f"bytes {places[0]}-{places[-1]}/{file.size}"}
    return HttpResponse(file.read(len(places)), kind, status=206, headers=headers)


urlpatterns = [path("runs/<int:pk>/artifacts/<str:name>", show_artifact, name="run-artifact")]
