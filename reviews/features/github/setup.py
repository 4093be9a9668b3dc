"""What the pages and the API share in setting GitHub up: a watch's settings, and the webhook's address."""

import uuid
from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.urls import reverse

from localdost.base.hosts import is_loopback
from localdost.ui.forms import AS_TYPED, EditForm
from watches.models import GitHubLink

MAX_LIST_LENGTH = 4000
LISTS = ("skip_authors", "skip_branches", "skip_labels", "skip_paths", "merge_branches")
SETTINGS = ("publish", "skip_drafts", *LISTS)


def _patterns(label: str, help_text: str, example: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "placeholder": f"Such as {example}", **AS_TYPED})
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=MAX_LIST_LENGTH, widget=widget
    )


class LinkForm(EditForm):
    publish = forms.BooleanField(
        required=False,
        label="Publish on GitHub",
        help_text="Turned off, reviews appear only here. Turning it on publishes the open ones.",
    )
    skip_drafts = forms.BooleanField(required=False, help_text="A draft is reviewed once it is marked ready.")
    skip_authors = _patterns("Skip authors", "One login a line.", "dependabot[bot]")
    skip_branches = _patterns("Skip branches", "Pull requests from or into these.", "l10n/*")
    skip_labels = _patterns("Skip labels", "One label a line.", "no-qa")
    skip_paths = _patterns("Skip paths", "Pull requests that change nothing else.", "docs/")
    merge_branches = _patterns("Review merges into", "Besides the default branch.", "release/*")

    def __init__(self, link: GitHubLink, data: Mapping[str, Any] | None) -> None:
        super().__init__(data, initial={name: getattr(link, name) for name in SETTINGS})


def webhook_url(hook_id: uuid.UUID) -> str:
    """Empty while GitHub could not reach this server."""
    public = settings.LOCALDOST_URL
    return "" if is_loopback(public) else public + reverse("github-webhook", args=[hook_id])
