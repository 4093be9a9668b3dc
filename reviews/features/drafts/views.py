from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.forms import AS_TYPED, EditForm, posted
from localdost.ui.responses import download
from reviews.engine.drafts.safety import MAX_PATH_LENGTH
from reviews.engine.errors import InputError
from reviews.features.drafts import asking, jobs, plans
from reviews.features.runs.same_commit import run_showing
from reviews.lookups import find_run
from reviews.models import OutwardAction, ReportPage, StoredDraft
from reviews.refusals import refused_by_message, refused_on_form


class DraftForm(EditForm):
    path = forms.CharField(label="File", max_length=MAX_PATH_LENGTH, widget=forms.TextInput(AS_TYPED))
    code = forms.CharField(
        strip=False,
        help_text="It is reviewed for safety and run again when you save it.",
        widget=forms.Textarea({"class": "source tall", "rows": 24, "wrap": "off", **AS_TYPED}),
    )

    def _describe_change(self, name: str, value: object) -> str:
        return "changed to the code below" if name == "code" else super()._describe_change(name, value)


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
def edit_draft(request: Request, pk: int) -> HttpResponse:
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


class PageForm(forms.Form):
    text = forms.CharField(
        label="Text, in Markdown", strip=False, widget=forms.Textarea({"class": "source tall", "rows": 24})
    )
    version = forms.IntegerField(widget=forms.HiddenInput)
    started_from = forms.CharField(strip=False, required=False, widget=forms.HiddenInput)


@require_safe
def show_plan(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    context = {"report": page, "run": run_showing(page), "waiting": plans.waiting_edits(page)}
    return render(request, "drafts/plan.html", context)


@require_safe
def export_plan(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    return download(plans.exported(page), f"{page.kind}-{page.run.head_commit[:7]}.md", "markdown")


@require_http_methods(["GET", "HEAD", "POST"])
def edit_plan(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    by = request.user.username
    text = plans.text_to_edit(page, by)
    start = {"version": page.version, "started_from": text}
    form, is_overtaken = PageForm(posted(request), initial={"text": text, **start}), False
    if form.is_valid():
        try:
            action = plans.edit_page(page, by=by, **form.cleaned_data)
        except plans.EditConflict as error:
            form, is_overtaken = PageForm({"text": form.cleaned_data["text"], **start}), True
            form.add_error(None, f"{error} It stands below. Save again to replace it with yours.")
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if action.state in (*OutwardAction.OPEN, OutwardAction.State.DONE):
                return redirect(action.url or action)
            form.add_error(None, f"Not saved. {action.reason}")
    context = {"report": page, "form": form, "waiting": plans.waiting_edits(page)}
    return render(request, "drafts/plan_edit.html", context | {"theirs": text if is_overtaken else ""})


urlpatterns = [
    path("runs/<int:pk>/drafts/", drafts, name="run-drafts"),
    path("runs/<int:pk>/drafts/cancel/", cancel, name="run-drafts-cancel"),
    path("runs/<int:pk>/drafts/pull-request/", open_pull_request, name="run-drafts-open"),
    path("runs/<int:pk>/drafts.patch", patch, name="run-drafts-patch"),
    path("drafts/<int:pk>/edit/", edit_draft, name="draft-edit"),
    path("drafts/<int:pk>/run/", run_again, name="draft-run"),
    path("pages/<int:pk>/", show_plan, name="report-page"),
    path("pages/<int:pk>/edit/", edit_plan, name="report-page-edit"),
    path("pages/<int:pk>/page.md", export_plan, name="report-page-export"),
]
