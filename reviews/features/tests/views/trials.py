"""The page "Test this setup": on a run's head, or on a watch's default branch."""

from collections.abc import Callable

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import AS_TYPED
from reviews.features.tests import service, trials
from reviews.features.tests.setup import current_config
from reviews.lookups import find_run, find_watch
from reviews.models import Run, TestJob
from reviews.refusals import refused_by_message, refused_on_form
from watches.models import Watch


class TrialForm(forms.Form):
    config = forms.CharField(
        label=".localdost/review.yml",
        strip=False,
        help_text="The command localdost init proposes one from the repository and its CI workflow.",
        widget=forms.Textarea({"class": "source", "rows": 12, **AS_TYPED}),
    )


@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def of_run(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    job = run.test_jobs.filter(kind=TestJob.Kind.TRIAL).last()
    return _page(request, run.watch, run, job, lambda text, by: service.request_trial(run, text, by))


@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def of_watch(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    return _page(request, watch, None, trials.latest(watch), lambda text, by: trials.request(watch, by, text))


def _page(
    request: Request, watch: Watch, run: Run | None, job: TestJob | None, start: Callable[[str, str], object]
) -> HttpResponse:
    if request.method != "POST":
        form = TrialForm(initial={"config": _starting_config(request, watch, job)})
    elif (form := TrialForm(request.POST)).is_valid():
        with refused_on_form(form, "config"):
            start(form.cleaned_data["config"], request.user.username)
            return redirect(request.path)
    return render(request, "tests/trial.html", {"watch": watch, "run": run, "job": job, "form": form})


def _starting_config(request: Request, watch: Watch, job: TestJob | None) -> str:
    if job and (text := job.config or (job.trial_result and job.trial_result.config)):
        return text
    with refused_by_message(request):
        return current_config(watch)
    return ""


@require_POST
@admin_required
def cancel_of_run(request: Request, pk: int) -> HttpResponse:
    service.cancel_tests(find_run(pk), request.user.username, trial=True)
    return redirect("run-trial", pk)


@require_POST
@admin_required
def again(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    with refused_by_message(request):
        trials.request(watch, request.user.username, repair="repair" in request.POST)
    return redirect(watch)


@require_POST
@admin_required
def cancel(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    trials.cancel(watch, request.user.username)
    return redirect(watch)


@require_safe
@admin_required
def download(request: Request, pk: int) -> HttpResponse:
    trial = trials.result_for(trials.latest(find_watch(pk)), request.user)
    source = trial.repair if trial and "repaired" in request.GET else trial
    if not (source and source.config):
        raise Http404
    headers = {"Content-Disposition": 'attachment; filename="review.yml"'}
    return HttpResponse(source.config, "application/yaml; charset=utf-8", headers=headers)


urlpatterns = [
    path("runs/<int:pk>/setup/", of_run, name="run-trial"),
    path("runs/<int:pk>/setup/cancel/", cancel_of_run, name="run-trial-cancel"),
    path("watches/<int:pk>/setup/", of_watch, name="watch-trial"),
    path("watches/<int:pk>/setup/again/", again, name="watch-trial-again"),
    path("watches/<int:pk>/setup/cancel/", cancel, name="watch-trial-cancel"),
    path("watches/<int:pk>/setup/review.yml", download, name="watch-trial-file"),
]
