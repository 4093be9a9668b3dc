from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from reviews.engine.errors import InputError
from reviews.models import Run, TestJob
from reviews.services import testruns
from reviews.services.testruns.setup import current_config
from reviews.views.run import find_run
from reviews.views.watch_list import AS_TYPED


class TrialForm(forms.Form):
    config = forms.CharField(
        label=".localdost/review.yml",
        strip=False,
        help_text="The command localdost init proposes one from the repository and its CI workflow.",
        widget=forms.Textarea({"class": "source", "rows": 12, **AS_TYPED}),
    )


@require_POST
def start(request: Request, pk: int) -> HttpResponse:
    run, sent, by = find_run(pk), request.POST, request.user.username
    if "key" in sent:
        return _act(request, run, lambda: testruns.request_item(run, sent.get("key", ""), by))
    if "path" in sent:
        test = sent.get("path", ""), sent.get("title", "")
        return _act(request, run, lambda: testruns.request_chosen(run, *test, by=by))
    return _act(request, run, lambda: testruns.request_tests(run, by))


@require_POST
@admin_required
def approve(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    return _act(request, run, lambda: testruns.approve(run, request.user.username))


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    return _act(request, run, lambda: testruns.cancel_tests(run, request.user.username))


@require_POST
def compare_pages(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    return _act(request, run, lambda: testruns.request_pages(run, request.user.username), "pages")


@require_POST
def probe(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    return _act(request, run, lambda: testruns.request_probe(run, request.user.username), "probe")


@require_POST
def cancel_observation(request: Request, pk: int, job_id: int) -> HttpResponse:
    job = get_object_or_404(TestJob, run=pk, pk=job_id, kind__in=TestJob.OBSERVATIONS)
    return _act(request, job.run, lambda: testruns.cancel_job(job, request.user.username), job.kind)


def _act(request: Request, run: Run, action: Callable[[], object], section: str = "tests") -> HttpResponse:
    try:
        action()
    except InputError as error:
        messages.error(request, str(error))
        return redirect(run)
    return redirect(f"{run.get_absolute_url()}#{section}")


@require_safe
def live(request: Request, pk: int, job_id: int) -> HttpResponse:
    job = get_object_or_404(TestJob, run=pk, pk=job_id)
    return render(request, "tests/live.html", {"job": job})


@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def trial(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    job = run.test_jobs.filter(kind=TestJob.Kind.TRIAL).last()
    if request.method != "POST":
        form = TrialForm(initial={"config": job.config if job else _starting_config(request, run)})
    elif (form := TrialForm(request.POST)).is_valid():
        try:
            testruns.request_trial(run, form.cleaned_data["config"], request.user.username)
            return redirect("run-trial", pk)
        except InputError as error:
            form.add_error("config", str(error))
    return render(request, "tests/trial.html", {"run": run, "job": job, "form": form})


def _starting_config(request: Request, run: Run) -> str:
    try:
        return current_config(run.watch)
    except InputError as error:
        messages.error(request, str(error))
        return ""


@require_POST
@admin_required
def cancel_trial(request: Request, pk: int) -> HttpResponse:
    testruns.cancel_tests(find_run(pk), request.user.username, trial=True)
    return redirect("run-trial", pk)


urlpatterns = [
    path("runs/<int:pk>/tests/", start, name="run-tests"),
    path("runs/<int:pk>/tests/approve/", approve, name="run-tests-approve"),
    path("runs/<int:pk>/tests/cancel/", cancel, name="run-tests-cancel"),
    path("runs/<int:pk>/tests/<int:job_id>/", live, name="run-tests-live"),
    path("runs/<int:pk>/tests/<int:job_id>/cancel/", cancel_observation, name="run-observation-cancel"),
    path("runs/<int:pk>/pages/", compare_pages, name="run-pages"),
    path("runs/<int:pk>/probe/", probe, name="run-probe"),
    path("runs/<int:pk>/setup/", trial, name="run-trial"),
    path("runs/<int:pk>/setup/cancel/", cancel_trial, name="run-trial-cancel"),
]
