"""Signing in, the password, and the links that create an account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView

from localdost.accounts import people
from localdost.accounts.access import Request
from localdost.accounts.attempts import remember_browser
from localdost.accounts.forms import NewAccountForm, PasswordForm, SignInForm
from localdost.accounts.models import User
from localdost.accounts.owner import create_owner, has_owner, is_setup_token
from localdost.accounts.people import accept, find_invite
from localdost.ui.forms import posted


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm
    extra_context = {"has_owner": has_owner}

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.get_user())
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "limit") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


def change_password(request: Request) -> HttpResponse:
    form = PasswordForm(request, request.user)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    people.change_password(request.user, form.cleaned_data["new_password1"], request)
    update_session_auth_hash(request, request.user)
    messages.info(
        request, "Your password is changed. Your other browsers are signed out, and get no notifications."
    )
    response = redirect("account")
    remember_browser(response, request.user)
    return response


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
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", TemplateView.as_view(template_name="accounts/account.html"), name="account"),
    path("account/password/", change_password, name="password"),
    path("setup/<str:token>/", set_up_owner, name="setup"),
    path("join/<str:token>/", join, name="join"),
]
