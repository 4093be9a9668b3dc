from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import AS_TYPED, posted
from localdost.ui.responses import refused_on_form
from reviews.services.watching import MAX_NAME_LENGTH, add_watch
from watches.models import Watch


class LocationInput(forms.TextInput):
    def format_value(self, value: str | None) -> str | None:
        """A refused URL that may hold a secret is not sent back to the browser."""
        return None if value and "//" in value and ("@" in value or "?" in value) else value


class AddWatchForm(forms.Form):
    location = forms.CharField(
        label="Folder or git URL",
        max_length=1000,
        help_text="A folder on this server, or a URL. A token in an https URL is stored encrypted.",
        widget=LocationInput({"placeholder": "~/code/shop", **AS_TYPED}),
    )
    name = forms.CharField(
        required=False, max_length=MAX_NAME_LENGTH, help_text="Left empty, it is the repository's own name."
    )


@require_safe
def watch_list(request: Request) -> HttpResponse:
    return render(request, "watches/list.html", {"watches": Watch.objects.defer("credentials")})


@admin_required
def add(request: Request) -> HttpResponse:
    form = AddWatchForm(posted(request))
    if form.is_valid():
        with refused_on_form(form, "location"):
            return redirect(add_watch(form.cleaned_data["location"], form.cleaned_data["name"]))
    return render(request, "watches/add.html", {"form": form})


urlpatterns = [path("watches/", watch_list, name="watches"), path("watches/add/", add, name="watch-add")]
