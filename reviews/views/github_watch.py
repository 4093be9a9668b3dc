"""What a GitHub watch adds to the pages of watches and runs."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import AS_TYPED, posted
from reviews.engine.errors import InputError
from reviews.models import Run
from reviews.publish.requests import request_publication
from watches.github.errors import GitHubError
from watches.models import GitHubLink

MAX_LIST_LENGTH = 4000


def _patterns(label: str, help_text: str, example: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "placeholder": f"Such as {example}", **AS_TYPED})
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=MAX_LIST_LENGTH, widget=widget
    )


class LinkForm(forms.ModelForm):  # type: ignore[type-arg]
    skip_authors = _patterns("Skip authors", "One login a line.", "dependabot[bot]")
    skip_branches = _patterns("Skip branches", "Pull requests from or into these.", "l10n/*")
    skip_labels = _patterns("Skip labels", "One label a line.", "no-qa")
    skip_paths = _patterns("Skip paths", "Pull requests that change nothing else.", "docs/")
    merge_branches = _patterns("Review merges into", "Besides the default branch.", "release/*")

    class Meta:
        model = GitHubLink
        fields = [
            "publish",
            "skip_drafts",
            "skip_authors",
            "skip_branches",
            "skip_labels",
            "skip_paths",
            "merge_branches",
        ]
        labels = {"publish": "Publish on GitHub", "skip_drafts": "Skip drafts"}
        help_texts = {
            "publish": "Turned off, reviews appear only here.",
            "skip_drafts": "A draft is reviewed once it is marked ready.",
        }


@admin_required
def link_settings(request: Request, pk: int) -> HttpResponse:
    from reviews.services.github.upkeep import save_settings

    link = get_object_or_404(GitHubLink, pk=pk)
    form = LinkForm(posted(request), instance=link)
    if form.is_valid():
        try:
            save_settings(link, form.changed_data)
            messages.info(request, "Saved.")
            return redirect(link.watch)
        except GitHubError as error:
            form.add_error(None, f"Nothing was saved. {error}")
    return render(request, "github/settings.html", {"watch": link.watch, "form": form})


@require_POST
@admin_required
def check_connection(request: Request, pk: int) -> HttpResponse:
    from reviews.services.github.upkeep import recheck

    link = get_object_or_404(GitHubLink, pk=pk)
    try:
        if not recheck(link):
            messages.info(request, "The connection works, and has every permission that it needs.")
    except GitHubError as error:
        messages.error(request, str(error))
    return redirect(link.watch)


@require_POST
def review_pull(request: Request, pk: int, number: int) -> HttpResponse:
    from reviews.services.github.pulls import review_now
    from watches.connections import repository_of

    link = get_object_or_404(GitHubLink, pk=pk)
    try:
        return redirect(review_now(link, repository_of(link), number, request.user))
    except (GitHubError, InputError) as error:
        messages.error(request, str(error))
        return redirect(link.watch)


@require_POST
def publish_again(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    request_publication(run)
    messages.info(request, "Publishing is being tried again.")
    return redirect(run)


urlpatterns = [
    path("watches/<int:pk>/github/", link_settings, name="github-settings"),
    path("watches/<int:pk>/github/check/", check_connection, name="github-check"),
    path("watches/<int:pk>/pulls/<int:number>/review/", review_pull, name="github-review"),
    path("runs/<int:pk>/publish/", publish_again, name="run-publish"),
]
