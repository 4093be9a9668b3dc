import logging
import os
import re
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.files import File
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from localdost.base.storage import storage
from localdost.ui.ids import MAX_ID
from localdost.ui.responses import refusal
from reviews.engine.limits import MB
from reviews.features.runs import service as runs
from reviews.features.runs.page import RunPage, version_of
from reviews.lookups import find_run
from reviews.models import Run
from reviews.render.words import VERDICTS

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


class FilterForm(forms.Form):
    q = forms.CharField(required=False)
    verdict = forms.ChoiceField(required=False, choices=list(VERDICTS.items()))
    watch = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    open = forms.BooleanField(required=False)
    before = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)


def filters_of(request: Request) -> dict[str, Any]:
    form = FilterForm(request.GET)
    if not form.is_valid():
        raise Http404
    return form.cleaned_data


def to_row(run: Run, key: str) -> HttpResponse:
    """Back to the run, with this row in sight even in a long list."""
    return redirect(f"{run.get_absolute_url()}?{urlencode({'at': key})}")


@require_safe
@never_cache  # or Back would show it without the marks and notes that were saved on it
def show_run(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    version = version_of(run)  # read first, so that the page is never older than it says
    if request.htmx and not run.is_active and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    page = RunPage(run, request.GET.get("at", ""))
    return render(
        request, "runs/run.html", {"run": run, "review": page.review, "page": page, "version": version}
    )


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    runs.cancel(run)
    return redirect(run)


@require_POST
def rerun(request: Request, pk: int) -> HttpResponse:
    return redirect(runs.rerun(find_run(pk).subject, request.user))


@require_safe
def show_artifact(request: Request, pk: int, name: str) -> HttpResponseBase:
    """The change's own code wrote these files, so none is served as a type that a browser would run."""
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


urlpatterns = [
    path("runs/<int:pk>/", show_run, name="run"),
    path("runs/<int:pk>/cancel/", cancel, name="run-cancel"),
    path("runs/<int:pk>/rerun/", rerun, name="run-rerun"),
    path("runs/<int:pk>/artifacts/<str:name>", show_artifact, name="run-artifact"),
]
