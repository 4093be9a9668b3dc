from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request, View, admin_required
from reviews.features.tests import service
from reviews.features.tests.views import trials
from reviews.lookups import find_run
from reviews.models import Run, TestJob
from reviews.refusals import refused_by_message


@require_POST
def start(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    with refused_by_message(request):
        service.request_named(run, request.user.username, request.POST.dict())
        return _to_section(run, "tests")
    return redirect(run)


def _button(action: Callable[[Run, str], object], section: str = "tests") -> View:
    """The view for a button that sends no fields."""

    @require_POST
    def press(request: Request, pk: int) -> HttpResponse:
        run = find_run(pk)
        with refused_by_message(request):
            action(run, request.user.username)
            return _to_section(run, section)
        return redirect(run)  # to the top, where the refusal stands

    return press


@require_POST
def cancel_observation(request: Request, pk: int, job_id: int) -> HttpResponse:
    job = get_object_or_404(TestJob, run=pk, pk=job_id, kind__in=TestJob.OBSERVATIONS)
    service.cancel_job(job, request.user.username)
    return _to_section(job.run, job.kind)


def _to_section(run: Run, section: str) -> HttpResponse:
    return redirect(f"{run.get_absolute_url()}#{section}")


@require_safe
def live(request: Request, pk: int, job_id: int) -> HttpResponse:
    job = get_object_or_404(TestJob, run=pk, pk=job_id)
    return render(request, "tests/live.html", {"job": job, "for_the_card": True})


urlpatterns = [
    path("runs/<int:pk>/tests/", start, name="run-tests"),
    path("runs/<int:pk>/tests/approve/", admin_required(_button(service.approve)), name="run-tests-approve"),
    path("runs/<int:pk>/tests/cancel/", _button(service.cancel_tests), name="run-tests-cancel"),
    path("runs/<int:pk>/tests/<int:job_id>/", live, name="run-tests-live"),
    path("runs/<int:pk>/tests/<int:job_id>/cancel/", cancel_observation, name="run-observation-cancel"),
    path("runs/<int:pk>/pages/", _button(service.request_pages, "pages"), name="run-pages"),
    path("runs/<int:pk>/probe/", _button(service.request_probe, "probe"), name="run-probe"),
    *trials.urlpatterns,
]
