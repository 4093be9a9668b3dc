from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.responses import check, refusal
from reviews.engine.errors import InputError
from reviews.engine.schema import PRIORITIES
from reviews.render.checklist import checklist_csv, checklist_markdown
from reviews.services.checklist import add_item, mark_tested, remove_item
from reviews.services.evidence import assessed
from reviews.views.run import find_run


class TickForm(forms.Form):
    key = forms.CharField()
    result = forms.ChoiceField(choices=[(name, name) for name in ("passed", "failed", "skipped", "undo")])
    note = forms.CharField(required=False)
    seen = forms.CharField(required=False)


class ItemForm(forms.Form):
    scenario = forms.CharField(label="What to test")
    priority = forms.ChoiceField(choices=[(name, name) for name in PRIORITIES])
    steps = forms.CharField(required=False)
    expected = forms.CharField(required=False)


@require_POST
def tick(request: Request, pk: int) -> HttpResponse:
    run, form = find_run(pk), TickForm(request.POST)
    try:
        check(form)
        key, result, note, seen = (form.cleaned_data[name] for name in form.fields)
        mark_tested(run, key, None if result == "undo" else result, request.user, note, seen)
    except InputError as error:
        return refusal(error)
    return redirect(run)


@require_POST
def add(request: Request, pk: int) -> HttpResponse:
    run, form = find_run(pk), ItemForm(request.POST)
    try:
        check(form)
        scenario, priority, steps, expected = (form.cleaned_data[name] for name in form.fields)
        add_item(run, scenario, request.user, priority, steps.splitlines(), expected)
    except InputError as error:
        return refusal(error)
    return redirect(run)


@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    try:
        remove_item(run, request.POST.get("key", ""), request.user)
    except InputError as error:
        return refusal(error)
    return redirect(run)


@require_safe
def export(request: Request, pk: int, kind: str) -> HttpResponse:
    run = find_run(pk)
    if not (review := assessed(run)):
        raise Http404
    if kind == "csv":
        response = HttpResponse(checklist_csv(review), content_type="text/csv; charset=utf-8")
    else:
        response = HttpResponse(
            checklist_markdown(review, run.title), content_type="text/markdown; charset=utf-8"
        )
    response["Content-Disposition"] = content_disposition_header(True, f"checklist-{run.pk}.{kind}") or ""
    return response


urlpatterns = [
    path("runs/<int:pk>/tick/", tick, name="run-tick"),
    path("runs/<int:pk>/items/", add, name="run-add-item"),
    path("runs/<int:pk>/items/remove/", remove, name="run-remove-item"),
    path("runs/<int:pk>/checklist.csv", export, {"kind": "csv"}, name="run-checklist-csv"),
    path("runs/<int:pk>/checklist.md", export, {"kind": "md"}, name="run-checklist-markdown"),
]
