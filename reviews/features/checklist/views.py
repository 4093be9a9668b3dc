from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.responses import download
from reviews.engine.schema import PRIORITIES
from reviews.features.checklist.not_a_risk import dismiss_risk, restore_risk
from reviews.features.checklist.service import add_item, mark_tested, note_item, remove_item
from reviews.features.runs.evidence import assessed
from reviews.features.runs.views import to_row
from reviews.lookups import find_run
from reviews.refusals import checked
from reviews.render.checklist import checklist_csv, checklist_markdown


class TickForm(forms.Form):
    key = forms.CharField()
    result = forms.ChoiceField(
        choices=[(name, name) for name in ("passed", "failed", "skipped", "undo", "note")]
    )
    note = forms.CharField(required=False)
    seen = forms.CharField(required=False)


class ItemForm(forms.Form):
    scenario = forms.CharField(label="What to test")
    priority = forms.ChoiceField(choices=[(name, name) for name in PRIORITIES])
    steps = forms.CharField(required=False)
    expected = forms.CharField(required=False)


@require_POST
def tick(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    key, result, note, seen = checked(TickForm(request.POST)).values()
    if result == "note":
        note_item(run, key, request.user, note)
    else:
        mark_tested(run, key, None if result == "undo" else result, request.user, note, seen)
    return to_row(run, key)


@require_POST
def add(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    scenario, priority, steps, expected = checked(ItemForm(request.POST)).values()
    return to_row(run, add_item(run, scenario, request.user, priority, steps.splitlines(), expected))


@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    remove_item(run, request.POST.get("key", ""), request.user)
    return redirect(run)


@require_safe
def export(request: Request, pk: int, kind: str) -> HttpResponse:
    run = find_run(pk)
    if not (review := assessed(run)):
        raise Http404
    if kind == "csv":
        return download(checklist_csv(review), f"checklist-{pk}.csv", "csv")
    return download(checklist_markdown(review, run.title), f"checklist-{pk}.md", "markdown")


@require_POST
def not_a_risk(request: Request, pk: int) -> HttpResponse:
    run, key = find_run(pk), request.POST.get("key", "")
    if "undo" in request.POST:
        restore_risk(run, key, request.user)
    else:
        dismiss_risk(run, key, request.POST.get("reason", ""), request.user)
    return to_row(run, key)


urlpatterns = [
    path("runs/<int:pk>/tick/", tick, name="run-tick"),
    path("runs/<int:pk>/items/", add, name="run-add-item"),
    path("runs/<int:pk>/items/remove/", remove, name="run-remove-item"),
    path("runs/<int:pk>/checklist.csv", export, {"kind": "csv"}, name="run-checklist-csv"),
    path("runs/<int:pk>/checklist.md", export, {"kind": "md"}, name="run-checklist-markdown"),
    path("runs/<int:pk>/not-a-risk/", not_a_risk, name="run-not-a-risk"),
]
