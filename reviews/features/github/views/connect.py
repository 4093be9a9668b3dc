"""Connecting to GitHub with an App or a token."""

import json
import uuid
from datetime import timedelta

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import AS_TYPED, posted
from localdost.ui.middleware import CONTENT_SECURITY_POLICY
from reviews.features.github.setup import webhook_url
from reviews.refusals import refused_on_form
from watches.connections import connect_with_app, connect_with_token
from watches.forges.github.addresses import GITHUB_COM, site_of
from watches.forges.github.app import manifest, manifest_form_url
from watches.forges.github.errors import GitHubError
from watches.models import GitHubConnection

STATE_LIFETIME = timedelta(hours=2)
STATE_SALT = "github-app"


def secret_field(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, max_length=1000, widget=forms.PasswordInput(AS_TYPED)
    )


class PlaceForm(forms.Form):
    site = forms.CharField(
        label="Enterprise Server address",
        required=False,
        max_length=200,
        help_text="Leave it empty for github.com.",
        widget=forms.TextInput({"placeholder": "https://github.example.com", **AS_TYPED}),
    )
    organization = forms.RegexField(
        r"^[\w.-]+$",
        required=False,
        max_length=100,
        strip=True,
        help_text="An App reads only the repositories of the account that owns it.",
        widget=forms.TextInput(AS_TYPED),
    )

    def clean_site(self) -> str:
        try:
            return site_of(self.cleaned_data["site"] or GITHUB_COM)
        except GitHubError as error:
            raise forms.ValidationError(str(error)) from None


class TokenForm(forms.Form):
    token = secret_field("Token")


@sensitive_post_parameters("token")
@admin_required
def connect(request: Request) -> HttpResponse:
    place = PlaceForm(request.GET)
    token_form = TokenForm(posted(request))
    context: dict[str, object] = {"place": place, "token_form": token_form}
    context["connections"] = GitHubConnection.objects.all()
    if not place.is_valid():  # and so nothing is offered that would go to the wrong GitHub
        return render(request, "github/connect.html", context)
    site = place.cleaned_data["site"]
    if token_form.is_valid():
        with refused_on_form(token_form, "token"):
            connection = connect_with_token(site, token_form.cleaned_data["token"])
            return redirect("github-connection", connection.pk)
    response = render(request, "github/connect.html", context | _app_form(request, **place.cleaned_data))
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.replace(
        "form-action", f"form-action {site}"
    )
    return response


def _app_form(request: Request, site: str, organization: str) -> dict[str, object]:
    hook_id = uuid.uuid4()
    state = signing.dumps([site, str(hook_id), request.user.pk], salt=STATE_SALT)
    made = manifest(
        name=f"localdost-{hook_id.hex[:6]}",  # an App's name is unique on its GitHub
        home_url=settings.LOCALDOST_URL,
        redirect_url=request.build_absolute_uri(reverse("github-app-created")),
        setup_url=request.build_absolute_uri(reverse("github-app-installed", args=[hook_id])),
        webhook_url=webhook_url(hook_id),
    )
    return {
        "site": site,
        "host": site.partition("://")[2],
        "organization": organization,
        "manifest": json.dumps(made),
        "manifest_url": manifest_form_url(site, organization, state),
        "has_webhooks": bool(webhook_url(hook_id)),
    }


@require_safe
@admin_required
def app_created(request: Request) -> HttpResponse:
    """GitHub sends the browser here with a code for the new App's key. Installing it comes next."""
    try:
        site, hook_id, user_id = signing.loads(
            request.GET.get("state", ""), salt=STATE_SALT, max_age=STATE_LIFETIME
        )
        if user_id != request.user.pk or not request.GET.get("code"):
            raise signing.BadSignature
        connection = GitHubConnection.objects.filter(hook_id=hook_id).first()
        connection = connection or connect_with_app(site, request.GET["code"], hook_id)
    except signing.BadSignature:
        messages.error(request, "That link is too old, or was not made for you. Create the App again.")
    except GitHubError as error:
        messages.error(request, f"The App's key could not be collected. {error} Create the App again.")
    else:
        return redirect(f"{connection.app_url}/installations/new")
    return redirect("github-connect")


@require_safe
@admin_required
def app_installed(request: Request, hook_id: uuid.UUID) -> HttpResponse:
    connection = GitHubConnection.objects.filter(hook_id=hook_id).first()
    return redirect("github-connection", connection.pk) if connection else redirect("github-connect")


urlpatterns = [
    path("github/", connect, name="github-connect"),
    path("github/app/created/", app_created, name="github-app-created"),
    path("github/app/installed/<uuid:hook_id>/", app_installed, name="github-app-installed"),
]
