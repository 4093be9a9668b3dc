from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.responses import refusal
from reviews.engine.drafts.safety import MAX_PATH_LENGTH
from reviews.engine.errors import InputError
from reviews.models import Run, StoredDraft
from reviews.services import ask_box
from reviews.services.drafts import asking, jobs
from reviews.views.run import find_run
from reviews.views.watch_list import AS_TYPED


class DraftForm(forms.Form):
    path = forms.CharField(label="File", max_length=MAX_PATH_LENGTH, widget=forms.TextInput(AS_TYPED))
    code = forms.CharField(
        strip=False,
        help_text="It is reviewed for safety and run again when you save it.",
        widget=forms.Textarea({"class": "source tall", "rows": 24, "wrap": "off", **AS_TYPED}),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def drafts(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    if request.method != "POST":
        return render(request, "drafts/drafts.html", {"run": run})
    key = request.POST.get("key", "")
    return _act(request, run, lambda: asking.request_drafts(run, request.user.username, key))


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    return _act(request, run, lambda: jobs.cancel_drafts(run, request.user.username))


@require_POST
def open_pull_request(request: Request, pk: int) -> HttpResponse:
    run, keys = find_run(pk), request.POST.getlist("key")
    if not keys:
        messages.error(request, "No draft is ticked. Tick those that go into the pull request.")
        return redirect("run-drafts", pk)
    return _act(request, run, lambda: asking.request_pull_request(run, request.user.username, keys))


@require_safe
def patch(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    try:
        text = asking.patch_for(run, request.GET.getlist("key"))
    except InputError as error:
        return refusal(error)
    disposition = f'attachment; filename="tests-{run.head_commit[:7]}.patch"'
    return HttpResponse(text, "text/x-diff; charset=utf-8", headers={"Content-Disposition": disposition})


@require_POST
def run_again(request: Request, pk: int) -> HttpResponse:
    stored = get_object_or_404(StoredDraft, pk=pk)
    return _act(request, stored.run, lambda: asking.run_again(stored, request.user.username))


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    stored = get_object_or_404(StoredDraft, pk=pk)
    sent = request.POST if request.method == "POST" else None
    form = DraftForm(sent, initial={"path": stored.draft.path, "code": stored.draft.code})
    if form.is_valid():
        try:
            asking.edit_draft(stored, by=request.user.username, **form.cleaned_data)
            return redirect(stored)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "drafts/edit.html", {"stored": stored, "form": form})


def ask(request: Request) -> HttpResponse:
    if request.method != "POST":
        return render(request, "drafts/ask.html")
    text = request.POST.get("text", "")
    try:
        return redirect(ask_box.ask(text, request.user).url)
    except InputError as error:
        return render(request, "drafts/ask.html", {"asked": text, "answer": str(error)})


def _act(request: Request, run: Run, action: Callable[[], object]) -> HttpResponse:
    try:
        action()
    except InputError as error:
        messages.error(request, str(error))
    return redirect("run-drafts", run.pk)


urlpatterns = [
    path("ask/", ask, name="ask"),
    path("runs/<int:pk>/drafts/", drafts, name="run-drafts"),
    path("runs/<int:pk>/drafts/cancel/", cancel, name="run-drafts-cancel"),
    path("runs/<int:pk>/drafts/pull-request/", open_pull_request, name="run-drafts-open"),
    path("runs/<int:pk>/drafts.patch", patch, name="run-drafts-patch"),
    path("drafts/<int:pk>/edit/", edit, name="draft-edit"),
    path("drafts/<int:pk>/run/", run_again, name="draft-run"),
]
