from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import posted
from reviews.features.watches.service import MAX_NAME_LENGTH, add_watch
from reviews.features.watches.views.source import SourceFields
from watches.models import Watch


class AddWatchForm(SourceFields):
    name = forms.CharField(
        required=False, max_length=MAX_NAME_LENGTH, help_text="Left empty, it is the repository's own name."
    )


@require_safe
def watch_list(request: Request) -> HttpResponse:
    return render(request, "watches/list.html", {"watches": Watch.objects.defer("credentials")})


@sensitive_post_parameters()
@admin_required
def add(request: Request) -> HttpResponse:
    form = AddWatchForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            return redirect(add_watch(**form.cleaned_data))
    return render(request, "watches/add.html", {"form": form})


urlpatterns = [path("watches/", watch_list, name="watches"), path("watches/add/", add, name="watch-add")]
