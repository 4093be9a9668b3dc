from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from localdost.accounts.access import Request
from reviews.engine.errors import InputError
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
    disposition = f'attachment; filename="{page.kind}-{page.run.head_commit[:7]}.md"'
    headers = {"Content-Disposition": disposition}
    return HttpResponse(plans.exported(page), "text/markdown; charset=utf-8", headers=headers)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, pk: int) -> HttpResponse:
    page = get_object_or_404(ReportPage, pk=pk)
    sent = request.POST if request.method == "POST" else None
    form = PageForm(sent, initial={"text": page.text, "version": page.version})
    if form.is_valid():
        try:
            action = plans.edit_page(page, by=request.user.username, **form.cleaned_data)
            if action.state in (*OutwardAction.OPEN, OutwardAction.State.DONE):
                return redirect(action.url or action)
            form.add_error(None, f"Not saved. {action.reason}")
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "reports/edit.html", {"report": page, "form": form})


urlpatterns = [
    path("pages/<int:pk>/", show, name="report-page"),
    path("pages/<int:pk>/edit/", edit, name="report-page-edit"),
    path("pages/<int:pk>/page.md", export, name="report-page-export"),
]
