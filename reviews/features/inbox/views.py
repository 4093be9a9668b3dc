from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from localdost.base.ids import MAX_ID
from reviews.features.runs.listing import awaiting_approval, inbox, latest_runs
from reviews.models import Subject
from reviews.render.words import VERDICTS
from watches.models import Watch


class FilterForm(forms.Form):
    q = forms.CharField(required=False)
    verdict = forms.ChoiceField(required=False, choices=list(VERDICTS.items()))
    watch = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    open = forms.BooleanField(required=False)
    before = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)


def filters_of(request: Request) -> dict[str, Any]:
    form = FilterForm(request.GET)
    if not form.is_valid():
        raise Http404
    return form.cleaned_data


@require_safe
def run_list(request: Request) -> HttpResponse:
    chosen = filters_of(request)
    subjects = Subject.objects.filter(watch=chosen["watch"]) if chosen["watch"] else Subject.objects.all()
    listing = latest_runs(subjects, chosen["before"], chosen["verdict"], chosen["open"], chosen["q"])
    context = {
        "chosen": chosen,
        "verdicts": VERDICTS,
        "watches": list(Watch.objects.only("name", "is_demo")),
        "listing": listing,
        "runs": listing.runs,
    }
    if not any(chosen.values()):
        approvals, urgent = awaiting_approval(), inbox()
        waiting = [run for run in urgent.runs if run not in approvals]
        others = [run for run in listing.runs if run not in waiting + approvals]
        context |= {"inbox": urgent._replace(runs=waiting), "approvals": approvals, "runs": others}
    return render(request, "runs/list.html", context)


urlpatterns = [path("", run_list, name="runs")]
