from django.forms import DateField, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request
from reviews.features.notifications.digest import Digest


@require_safe
def show_digest(request: Request) -> HttpResponse:
    try:
        day = DateField(required=False).clean(request.GET.get("day"))
    except ValidationError:
        raise Http404 from None
    return render(request, "digest/day.html", {"digest": Digest(day or timezone.localdate())})


urlpatterns = [path("digest/", show_digest, name="digest")]
