from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import AS_TYPED, posted
from reviews.features.runs.listing import branches_to_review, latest_runs
from reviews.features.runs.views import filters_of
from reviews.features.watches import service as watching
from reviews.features.watches.service import MAX_NAME_LENGTH
from reviews.features.watches.settings import SettingsForm
from reviews.features.watches.views.source import SourceFields
from reviews.jobs.polls import queue_poll
from reviews.lookups import find_watch
from reviews.refusals import refused_on_form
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
            return redirect(watching.add_and_try(**form.cleaned_data))
    return render(request, "watches/add.html", {"form": form})


class RangeForm(forms.Form):
    base = forms.CharField(max_length=300, widget=forms.TextInput({"list": "refs", **AS_TYPED}))
    head = forms.CharField(
        max_length=300,
        help_text="Each is a branch, a tag or a commit, such as v1.4 or main~3.",
        widget=forms.TextInput({"list": "refs", **AS_TYPED}),
    )


@require_safe
def show_watch(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    return _page(request, watch, RangeForm(initial={"base": watch.default_branch}))


@require_POST
def review(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    form = RangeForm(request.POST)
    if form.is_valid():
        with refused_on_form(form):
            base, head = form.cleaned_data["base"], form.cleaned_data["head"]
            return redirect(watching.review_range(watch, base, head, request.user))
    return _page(request, watch, form)


def _page(request: Request, watch: Watch, form: RangeForm) -> HttpResponse:
    context = {
        "watch": watch,
        "form": form,
        "branches": branches_to_review(watch),
        "listing": latest_runs(watch.pk, filters_of(request)["before"]),
    }
    return render(request, "watches/watch.html", context)


@require_POST
def check_now(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    queue_poll(watch.pk)
    messages.info(request, "Looking for new commits.")
    return redirect(watch)


@require_POST
@admin_required
def pause(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    watching.set_paused(watch, request.POST.get("paused") == "yes")
    return redirect(watch)


@admin_required
def remove(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    if request.method != "POST":
        return render(request, "watches/remove.html", {"watch": watch})
    if warning := watching.remove_watch(watch):
        messages.error(request, warning)
    messages.info(request, f"{watch.name} is removed.")
    return redirect("runs" if watch.is_demo else "watches")


@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def edit_settings(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    form = SettingsForm(watch, posted(request))
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved. They hold from the next review.")
        return redirect(watch)
    if wrong := [field for group in form.groups.values() for field in group if field.errors]:
        wrong[0].field.widget.attrs["autofocus"] = True
    return render(request, "watches/settings.html", {"watch": watch, "form": form})


urlpatterns = [
    path("watches/", watch_list, name="watches"),
    path("watches/add/", add, name="watch-add"),
    path("watches/<int:pk>/", show_watch, name="watch"),
    path("watches/<int:pk>/review/", review, name="watch-review"),
    path("watches/<int:pk>/check/", check_now, name="watch-check"),
    path("watches/<int:pk>/pause/", pause, name="watch-pause"),
    path("watches/<int:pk>/remove/", remove, name="watch-remove"),
    path("watches/<int:pk>/settings/", edit_settings, name="watch-settings"),
]
