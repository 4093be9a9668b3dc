from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from localdost.accounts.access import Request
from localdost.ui.forms import posted
from localdost.ui.responses import download, refused_on_form
from reviews.models import OutwardAction, ReportPage
from reviews.services.drafts import plans


class PageForm(forms.Form):
    text = forms.CharField(
        label="Text, in Markdown", strip=False, widget=forms.Textarea({"class": "source tall", "rows": 24})
    )
    version = forms.IntegerField(widget=forms.HiddenInput)


@require_safe
def show(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    return render(request, "reports/page.html", {"report": page, "run": page.run})


@require_safe
def export(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    return download(plans.exported(page), f"{page.kind}-{page.run.head_commit[:7]}.md", "markdown")


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    form = PageForm(posted(request), initial={"text": page.text, "version": page.version})
    if form.is_valid():
        with refused_on_form(form):
            action = plans.edit_page(page, by=request.user.username, **form.cleaned_data)
            if action.state in (*OutwardAction.OPEN, OutwardAction.State.DONE):
                return redirect(action.url or action)
            form.add_error(None, f"Not saved. {action.reason}")
    return render(request, "reports/edit.html", {"report": page, "form": form})


urlpatterns = [
    path("pages/<int:pk>/", show, name="report-page"),
    path("pages/<int:pk>/edit/", edit, name="report-page-edit"),
    path("pages/<int:pk>/page.md", export, name="report-page-export"),
]
