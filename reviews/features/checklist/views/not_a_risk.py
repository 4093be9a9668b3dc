from django.http import HttpResponse
from django.urls import path
from django.views.decorators.http import require_POST

from localdost.accounts.access import Request
from reviews.features.checklist.not_a_risk import dismiss_risk, restore_risk
from reviews.features.runs.views.run import to_row
from reviews.lookups import find_run


@require_POST
def judge(request: Request, pk: int) -> HttpResponse:
    run, key = find_run(pk), request.POST.get("key", "")
    if "undo" in request.POST:
        restore_risk(run, key, request.user)
    else:
        dismiss_risk(run, key, request.POST.get("reason", ""), request.user)
    return to_row(run, key)


urlpatterns = [path("runs/<int:pk>/not-a-risk/", judge, name="run-not-a-risk")]
