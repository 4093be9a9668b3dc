from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import posted
from reviews.features.watches.settings import SettingsForm
from reviews.lookups import find_watch


@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def edit(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    form = SettingsForm(watch, posted(request))
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved. They hold from the next review.")
        return redirect(watch)
    if wrong := [field for group in form.groups.values() for field in group if field.errors]:
        wrong[0].field.widget.attrs["autofocus"] = True
    return render(request, "watches/settings.html", {"watch": watch, "form": form})


urlpatterns = [path("watches/<int:pk>/settings/", edit, name="watch-settings")]
