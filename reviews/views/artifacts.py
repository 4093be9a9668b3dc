"""Serves files that the change's own code wrote, so none is ever a type that a browser would run."""

import os
import re
from typing import IO

from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from reviews.models import StoredArtifact
from reviews.services.artifacts import storage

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
MAX_RANGE_BYTES = 4 * 1024 * 1024


@require_safe
def show_artifact(request: Request, pk: int, name: str) -> HttpResponseBase:
    artifact = get_object_or_404(StoredArtifact, run=pk, name=name)
    try:
        file = storage().open(artifact.location)
    except FileNotFoundError:
        raise Http404 from None
    kind = SHOWN_INLINE.get(os.path.splitext(name)[1])
    # Safari plays a video only from a server that answers ranges.
    if kind and (asked := re.fullmatch(r"bytes=(\d{1,15})-(\d{0,15})", request.headers.get("Range", ""))):
        with file:
            return _part(file, artifact.size, int(asked[1]), int(asked[2] or artifact.size), kind)
    return FileResponse(
        file,
        filename=name,
        as_attachment=not kind,
        content_type=kind or "application/octet-stream",
        headers=HEADERS,
    )


def _part(file: IO[bytes], size: int, first: int, last: int, kind: str) -> HttpResponse:
    last = min(last, size - 1, first + MAX_RANGE_BYTES - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    file.seek(first)
    headers = HEADERS | {"Content-Range": f"bytes {first}-{last}/{size}"}
    return HttpResponse(file.read(last - first + 1), kind, status=206, headers=headers)


urlpatterns = [path("runs/<int:pk>/artifacts/<str:name>", show_artifact, name="run-artifact")]
