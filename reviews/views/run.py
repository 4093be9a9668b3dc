from django import forms
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from reviews.engine.errors import InputError
from reviews.models import Run
from reviews.services import runs
from reviews.services.checklist import mark_tested
from reviews.services.run_page import RunPage

MAX_NOTE_LENGTH = 2000


class TickForm(forms.Form):
    key = forms.CharField()
    result = forms.ChoiceField(choices=[(name, name) for name in ("passed", "failed", "skipped", "undo")])
    note = forms.CharField(required=False, max_length=MAX_NOTE_LENGTH)


def find_run(pk: int) -> Run:
    return get_object_or_404(Run.objects.select_related("watch", "subject", "requested_by"), pk=pk)


@require_safe
def show_run(request: Request, pk: int) -> HttpResponse:
    page = RunPage(find_run(pk))
    return render(request, "runs/run.html", {"run": page.run, "review": page.review, "page": page})


@require_POST
def tick(request: Request, pk: int) -> HttpResponse:
    run, form = find_run(pk), TickForm(request.POST)
    if not form.is_valid():
        return _refusal(f"Choose a result, and keep the note under {MAX_NOTE_LENGTH:,} characters.")
    key, result, note = (form.cleaned_data[name] for name in ("key", "result", "note"))
    try:
        mark_tested(run, key, None if result == "undo" else result, request.user, note)
    except InputError as error:
        return _refusal(str(error))
    return redirect(run)


def _refusal(reason: str) -> HttpResponse:
    """The page's script shows a plain-text answer to the person."""
    return HttpResponseBadRequest(reason, content_type="text/plain; charset=utf-8")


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
    path("runs/<int:pk>/tick/", tick, name="run-tick"),
    path("runs/<int:pk>/cancel/", cancel, name="run-cancel"),
    path("runs/<int:pk>/rerun/", rerun, name="run-rerun"),
]
