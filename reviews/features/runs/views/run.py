from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from reviews.features.runs import service as runs
from reviews.features.runs.page import RunPage, version_of
from reviews.lookups import find_run
from reviews.models import Run

NO_CONTENT = 204


def to_row(run: Run, key: str) -> HttpResponse:
    """Back to the run, with this row in sight even in a long list."""
    return redirect(f"{run.get_absolute_url()}?{urlencode({'at': key})}")


@require_safe
@never_cache  # or Back would show it without the marks and notes that were saved on it
def show_run(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    version = version_of(run)  # read first, so that the page is never older than it says
    if request.htmx and not run.is_active and request.GET.get("seen") == version:
        return HttpResponse(status=NO_CONTENT)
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


urlpatterns = [
    path("runs/<int:pk>/", show_run, name="run"),
    path("runs/<int:pk>/cancel/", cancel, name="run-cancel"),
    path("runs/<int:pk>/rerun/", rerun, name="run-rerun"),
]
