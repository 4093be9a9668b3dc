from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from localdost.accounts.access import Request
from localdost.ui.forms import posted
from localdost.ui.responses import download
from reviews.engine.errors import InputError
from reviews.features.drafts import plans
from reviews.features.drafts.stored import run_showing
from reviews.models import OutwardAction, ReportPage


class PageForm(forms.Form):
    text = forms.CharField(
        label="Text, in Markdown", strip=False, widget=forms.Textarea({"class": "source tall", "rows": 24})
    )
    version = forms.IntegerField(widget=forms.HiddenInput)
    started_from = forms.CharField(strip=False, required=False, widget=forms.HiddenInput)


@require_safe
def show(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    context = {"report": page, "run": run_showing(page), "waiting": plans.waiting_edits(page)}
    return render(request, "reports/page.html", context)


@require_safe
def export(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    return download(plans.exported(page), f"{page.kind}-{page.run.head_commit[:7]}.md", "markdown")


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    by = request.user.username
    text = plans.text_to_edit(page, by)
    start = {"version": page.version, "started_from": text}
    form, is_overtaken = PageForm(posted(request), initial={"text": text, **start}), False
    if form.is_valid():
        try:
            action = plans.edit_page(page, by=by, **form.cleaned_data)
        except plans.Overtaken as error:
            form, is_overtaken = PageForm({"text": form.cleaned_data["text"], **start}), True
            form.add_error(None, f"{error} It stands below. Save again to replace it with yours.")
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if action.state in (*OutwardAction.OPEN, OutwardAction.State.DONE):
                return redirect(action.url or action)
            form.add_error(None, f"Not saved. {action.reason}")
    context = {"report": page, "form": form, "waiting": plans.waiting_edits(page)}
    return render(request, "reports/edit.html", context | {"theirs": text if is_overtaken else ""})


urlpatterns = [
    path("pages/<int:pk>/", show, name="report-page"),
    path("pages/<int:pk>/edit/", edit, name="report-page-edit"),
    path("pages/<int:pk>/page.md", export, name="report-page-export"),
]
