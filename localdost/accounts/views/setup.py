from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from localdost.accounts.attempts import remember_browser
from localdost.accounts.forms import NewAccountForm
from localdost.accounts.models import User
from localdost.accounts.owner import create_owner, has_owner, is_setup_token
from localdost.accounts.people import accept, find_invite
from localdost.ui.forms import posted


@login_not_required
@never_cache
def set_up_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "accounts/setup_closed.html", {"has_owner": has_owner()}, status=404)
    form = NewAccountForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    owner = create_owner(form.cleaned_data["username"], form.cleaned_data["password"])
    return _welcome(request, owner) if owner else redirect("runs")


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invite := find_invite(token)):
        return render(request, "accounts/join_closed.html", status=404)
    form = NewAccountForm(posted(request))
    if form.is_valid():
        try:
            return _welcome(
                request, accept(invite, form.cleaned_data["username"], form.cleaned_data["password"])
            )
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "accounts/join.html", {"form": form, "invite": invite})


def _welcome(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user)
    response = redirect("runs")
    remember_browser(response, user)
    return response


urlpatterns = [
    path("setup/<str:token>/", set_up_owner, name="setup"),
    path("join/<str:token>/", join, name="join"),
]
