from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.forms import AS_TYPED, EditForm, posted
from localdost.ui.responses import download, refused_by_message, refused_on_form
from reviews.engine.drafts.safety import MAX_PATH_LENGTH
from reviews.engine.errors import InputError
from reviews.features.drafts import asking, jobs
from reviews.features.drafts.stored import run_showing
from reviews.features.inbox import ask_box
from reviews.lookups import find_run
from reviews.models import StoredDraft


class DraftForm(EditForm):
    path = forms.CharField(label="File", max_length=MAX_PATH_LENGTH, widget=forms.TextInput(AS_TYPED))
    code = forms.CharField(
        strip=False,
        help_text="It is reviewed for safety and run again when you save it.",
        widget=forms.Textarea({"class": "source tall", "rows": 24, "wrap": "off", **AS_TYPED}),
    )

    def _told(self, name: str, value: object) -> str:
        return "changed to the code below" if name == "code" else super()._told(name, value)


@require_http_methods(["GET", "HEAD", "POST"])
def drafts(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    if request.method != "POST":
        return render(request, "drafts/drafts.html", {"run": run})
    with refused_by_message(request):
        asking.request_drafts(run, request.user.username, request.POST.get("key", ""))
    return redirect("run-drafts", pk)


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    with refused_by_message(request):
        jobs.cancel_drafts(find_run(pk), request.user.username)
    return redirect("run-drafts", pk)


@require_POST
def open_pull_request(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    with refused_by_message(request):
        if not (keys := request.POST.getlist("key")):
            raise InputError("No draft is ticked. Tick those that go into the pull request.")
        asking.request_pull_request(run, request.user.username, keys, seen=request.POST.getlist("version"))
    return redirect("run-drafts", pk)


@require_safe
def patch(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    text = asking.patch_for(run, request.GET.getlist("key"))
    return download(text, f"tests-{run.head_commit[:7]}.patch", "x-diff")


@require_POST
def run_again(request: Request, pk: int) -> HttpResponse:
    stored = get_object_or_404(StoredDraft, pk=pk)
    with refused_by_message(request):
        asking.run_again(stored, request.user.username)
    return redirect("run-drafts", run_showing(stored).pk)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    stored = get_object_or_404(StoredDraft, pk=pk)
    form = DraftForm(posted(request), initial={"path": stored.draft.path, "code": stored.draft.code})
    back = f"{reverse('run-drafts', args=[run_showing(stored).pk])}#draft-{stored.pk}"
    if form.is_valid():
        with refused_on_form(form):
            asking.edit_draft(
                stored, form.cleaned_data["path"], form.cleaned_data["code"], request.user.username
            )
            return redirect(back)
    return render(request, "drafts/edit.html", {"stored": stored, "form": form, "back": back})


def ask(request: Request) -> HttpResponse:
    if request.method != "POST":
        return render(request, "drafts/ask.html")
    text = request.POST.get("text", "")
    try:
        return redirect(ask_box.ask(text, request.user).url)
    except InputError as error:
        return render(request, "drafts/ask.html", {"asked": text, "answer": str(error)})


urlpatterns = [
    path("ask/", ask, name="ask"),
    path("runs/<int:pk>/drafts/", drafts, name="run-drafts"),
    path("runs/<int:pk>/drafts/cancel/", cancel, name="run-drafts-cancel"),
    path("runs/<int:pk>/drafts/pull-request/", open_pull_request, name="run-drafts-open"),
    path("runs/<int:pk>/drafts.patch", patch, name="run-drafts-patch"),
    path("drafts/<int:pk>/edit/", edit, name="draft-edit"),
    path("drafts/<int:pk>/run/", run_again, name="draft-run"),
]
