"""The form for a watch's address, token and base branch, when it is added and later."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import AS_TYPED, EditForm, posted
from reviews.features.watches import sources
from reviews.lookups import find_watch
from reviews.refusals import refused_on_form
from reviews.repos.branches import NoBase
from reviews.repos.mirror import BadToken
from watches.models import Watch


class LocationInput(forms.TextInput):
    stored = ""

    def format_value(self, value: str | None) -> str | None:
        """A refused URL that may hold a secret is not sent back to the browser."""
        may_hold_secret = value and value != self.stored and "//" in value and ("@" in value or "?" in value)
        return None if may_hold_secret else value


class SourceFields(forms.Form):
    location = forms.CharField(
        label="Folder or git URL",
        max_length=sources.MAX_LOCATION_LENGTH,
        help_text="A folder on this server, or a URL.",
        widget=LocationInput({"placeholder": "~/code/shop", **AS_TYPED}),
    )
    token = forms.CharField(
        label="Access token",
        required=False,
        max_length=sources.MAX_TOKEN_LENGTH,
        help_text="For a private https URL: a token, or user:token. It is stored encrypted.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    base_branch = forms.CharField(
        required=False,
        max_length=sources.MAX_BRANCH_LENGTH,
        help_text="The branch that changes are merged into.",
        widget=forms.TextInput({"placeholder": "The repository's default", **AS_TYPED}),
    )

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Each beside the field that puts it right."""
        with refused_on_form(self, "location"):
            try:
                yield
            except NoBase as error:
                self.add_error("base_branch", str(error))
            except BadToken as error:
                self.add_error("token", str(error))


class SourceForm(EditForm, SourceFields):
    forget_token = forms.BooleanField(required=False, label="Forget the stored token")
    field_order = ["location", "token", "forget_token"]

    def __init__(self, watch: Watch, data: Any) -> None:
        super().__init__(data, initial={"location": watch.location, "base_branch": watch.base_branch})
        self.fields["location"].widget.stored = watch.location
        if watch.credentials:
            self.fields["token"].widget.attrs["placeholder"] = "Left empty, the stored one stays"
        else:
            del self.fields["forget_token"]

    @property
    def changes(self) -> dict[str, Any]:
        token = self.cleaned_data["token"]
        return super().changes | ({"token": token} if token or self.cleaned_data.get("forget_token") else {})


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@admin_required
def edit(request: Request, pk: int) -> HttpResponse:
    watch = find_watch(pk)
    if watch.source == Watch.Source.GITHUB:
        raise Http404
    form, was_trusted = SourceForm(watch, posted(request)), watch.trusted
    if form.is_valid():
        with form.showing_refusals():
            sources.change_source(watch, form.changes, request.user)
            messages.success(request, "Saved. The watch keeps its runs.")
            if was_trusted and not watch.trusted:
                messages.info(request, "Its tests run in the sandbox until the owner trusts the new address.")
            return redirect(watch)
    return render(request, "watches/source.html", {"watch": watch, "form": form})


urlpatterns = [path("watches/<int:pk>/source/", edit, name="watch-source")]
