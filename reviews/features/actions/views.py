from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from reviews.features.actions import gate
from reviews.features.actions.pages import files_to_show
from reviews.features.runs.same_commit import last_attempt
from reviews.lookups import find_watch
from reviews.models import OutwardAction
from reviews.refusals import refused_by_message

MAX_RECORDS_SHOWN = 200


@require_safe
def show(request: Request, pk: int) -> HttpResponse:
    action = get_object_or_404(OutwardAction.objects.select_related("run__watch", "run__subject"), pk=pk)
    context = {"action": action, "run": last_attempt(action.run), "files": files_to_show(action)}
    return render(request, "actions/action.html", context)


@require_POST
@admin_required
def decide(request: Request, pk: int) -> HttpResponse:
    action = get_object_or_404(OutwardAction, pk=pk)
    with refused_by_message(request):
        gate.decide(action, request.POST.get("decision") == "approve", request.user.username)
    return redirect(action)


@require_safe
def of_watch(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    actions = gate.listed(OutwardAction.objects.filter(run__watch=watch))[:MAX_RECORDS_SHOWN]
    return render(
        request, "actions/of_watch.html", {"watch": watch, "actions": actions, "most": MAX_RECORDS_SHOWN}
    )


urlpatterns = [
    path("actions/<int:pk>/", show, name="action"),
    path("actions/<int:pk>/decide/", decide, name="action-decide"),
    path("watches/<int:pk>/actions/", of_watch, name="watch-actions"),
]
