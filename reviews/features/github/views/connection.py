"""One connection: its repositories to pick from, its token and its webhook."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from reviews.engine.wording import count
from reviews.features.github.maintenance import remove_connection, use_new_token, use_webhook_secret
from reviews.features.github.setup import webhook_url
from reviews.features.github.views.connect import TokenForm, secret_field
from reviews.jobs.polls import queue_poll
from reviews.refusals import refused_by_message
from watches.connections import repositories_of, watch_repository
from watches.forges.github.addresses import FULL_NAME
from watches.forges.github.errors import GitHubError
from watches.models import GitHubConnection, GitHubLink

MAX_SHOWN = 50
MAX_PICKED = 10  # each is tested while the browser waits


class SecretForm(forms.Form):
    secret = secret_field("Webhook secret", "Make up a long one, and give GitHub the same.")


@require_safe
@admin_required
def show(request: Request, pk: int) -> HttpResponse:
    connection = get_object_or_404(GitHubConnection, pk=pk)
    wanted = request.GET.get("q", "").strip()
    context: dict[str, object] = {}
    try:
        names = [
            info.full_name for info in repositories_of(connection) if wanted.lower() in info.full_name.lower()
        ]
    except GitHubError as error:
        names, context["error"] = [], str(error)
    if not names and re.fullmatch(FULL_NAME, wanted):  # past the list's end, or somebody else's public one
        names = [wanted]
    watched = dict(connection.links.values_list("full_name", "watch"))
    on_this_site = GitHubLink.objects.filter(connection__site=connection.site)
    logins = dict(on_this_site.values_list("full_name", "connection__login"))
    context |= {
        "connection": connection,
        "wanted": wanted,
        "repositories": [(name, watched.get(name), logins.get(name)) for name in names[:MAX_SHOWN]],
        "more": len(names[MAX_SHOWN:]),
        "is_used": bool(watched),
        "webhook_url": webhook_url(connection.hook_id),
        "token_form": TokenForm(),
        "secret_form": SecretForm(),
    }
    return render(request, "github/connection.html", context)


@require_POST
@admin_required
def watch(request: Request, pk: int) -> HttpResponse:
    connection = get_object_or_404(GitHubConnection, pk=pk)
    names = [name for name in request.POST.getlist("repository") if re.fullmatch(FULL_NAME, name)]
    if not 0 < len(names) <= MAX_PICKED:
        messages.error(request, f"Pick from one to {MAX_PICKED} repositories at a time.")
        return redirect("github-connection", pk)
    watches = []
    for name in names:
        with refused_by_message(request, f"{name} is not watched."):
            watches.append(watch_repository(connection, name, publish="trial" not in request.POST))
            queue_poll(watches[-1].pk)
    if watches:
        messages.info(request, f"Now watching {count(len(watches), 'repository', 'repositories')}.")
    if len(watches) < len(names):
        return redirect("github-connection", pk)
    return redirect(watches[0] if len(watches) == 1 else "watches")


@sensitive_post_parameters()
@require_POST
@admin_required
def change_secrets(request: Request, pk: int) -> HttpResponse:
    connection = get_object_or_404(GitHubConnection, pk=pk, app_id=None)
    token, secret = TokenForm(request.POST), SecretForm(request.POST)
    if secret.is_valid():
        use_webhook_secret(connection, secret.cleaned_data["secret"])
        messages.info(request, "The webhook secret is saved.")
    elif token.is_valid():
        with refused_by_message(request, "The token was not saved."):
            use_new_token(connection, token.cleaned_data["token"])
            messages.info(request, "The new token works, and is saved.")
    else:
        messages.error(request, "Nothing was saved. Fill in the field first.")
    return redirect("github-connection", pk)


@require_POST
@admin_required
def remove(request: Request, pk: int) -> HttpResponse:
    connection = get_object_or_404(GitHubConnection, pk=pk)
    with refused_by_message(request):
        remove_connection(connection)
        messages.info(request, f"{connection} is forgotten here. Revoke it on GitHub too.")
        return redirect("github-connect")
    return redirect("github-connection", pk)


urlpatterns = [
    path("github/<int:pk>/", show, name="github-connection"),
    path("github/<int:pk>/watch/", watch, name="github-watch"),
    path("github/<int:pk>/secrets/", change_secrets, name="github-secrets"),
    path("github/<int:pk>/remove/", remove, name="github-remove"),
]
