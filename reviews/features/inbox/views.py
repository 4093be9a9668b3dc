from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from reviews.features.actions.gate import waiting_actions
from reviews.features.inbox import ask_box
from reviews.features.runs.listing import awaiting_approval, inbox, latest_runs
from reviews.features.runs.views import filters_of
from reviews.refusals import REFUSALS
from reviews.render.words import VERDICTS
from watches.models import Watch

MAX_ACTIONS_SHOWN = 50


@require_safe
def run_list(request: Request) -> HttpResponse:
    chosen = filters_of(request)
    listing = latest_runs(**chosen)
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
        context["waiting_actions"] = waiting_actions()[:MAX_ACTIONS_SHOWN]
    return render(request, "inbox/inbox.html", context)


def ask(request: Request) -> HttpResponse:
    if request.method != "POST":
        return render(request, "inbox/ask.html")
    text = request.POST.get("text", "")
    try:
        return redirect(ask_box.ask(text, request.user).url)
    except REFUSALS as error:
        return render(request, "inbox/ask.html", {"asked": text, "answer": str(error)})


urlpatterns = [path("", run_list, name="runs"), path("ask/", ask, name="ask")]
