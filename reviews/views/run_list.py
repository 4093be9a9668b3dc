from django.forms import IntegerField, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from reviews.models import Subject
from reviews.services.listing import latest_runs
from watches.models import Watch


def page_start(request: Request) -> int | None:
    try:
        before: int | None = IntegerField(required=False, min_value=1).clean(request.GET.get("before"))
    except ValidationError:
        raise Http404 from None
    return before


@require_safe
def run_list(request: Request) -> HttpResponse:
    context = {
        "listing": latest_runs(Subject.objects.all(), page_start(request)),
        "demo": Watch.objects.filter(is_demo=True).first,
        "has_watches": Watch.objects.exists,
    }
    return render(request, "runs/list.html", context)


urlpatterns = [path("", run_list, name="runs")]
