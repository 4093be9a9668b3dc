"""What a GitHub watch adds to the pages of watches and runs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import posted
from reviews.features.github.maintenance import recheck, save_settings
from reviews.features.github.pulls import review_now
from reviews.features.github.setup import LinkForm
from reviews.features.publishing.requests import request_publication
from reviews.lookups import find_run
from reviews.refusals import refused_by_message
from watches.forges.github.errors import GitHubError
from watches.models import GitHubLink


@admin_required
def link_settings(request: Request, pk: int) -> HttpResponse:
    link = get_object_or_404(GitHubLink, pk=pk)
    form = LinkForm(link, posted(request))
    if form.is_valid():
        try:
            save_settings(link, form.changes)
            messages.info(request, "Saved.")
            return redirect(link.watch)
        except GitHubError as error:
            form.add_error(None, f"Nothing was saved. {error}")
    return render(request, "github/settings.html", {"watch": link.watch, "form": form})


@require_POST
@admin_required
def check_connection(request: Request, pk: int) -> HttpResponse:
    link = get_object_or_404(GitHubLink, pk=pk)
    with refused_by_message(request):
        if not recheck(link):
            messages.info(request, "The connection works, and has every permission that it needs.")
    return redirect(link.watch)


@require_POST
def review_pull(request: Request, pk: int, number: int) -> HttpResponse:
    link = get_object_or_404(GitHubLink, pk=pk)
    with refused_by_message(request):
        return redirect(review_now(link, number, request.user))
    return redirect(link.watch)


@require_POST
def publish_again(request: Request, pk: int) -> HttpResponse:
    run = find_run(pk)
    request_publication(run)
    messages.info(request, "Publishing is being tried again.")
    return redirect(run)


urlpatterns = [
    path("watches/<int:pk>/github/", link_settings, name="github-settings"),
    path("watches/<int:pk>/github/check/", check_connection, name="github-check"),
    path("watches/<int:pk>/pulls/<int:number>/review/", review_pull, name="github-review"),
    path("runs/<int:pk>/publish/", publish_again, name="run-publish"),
]
