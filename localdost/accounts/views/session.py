from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.generic import TemplateView

from localdost.accounts import people
from localdost.accounts.access import Request
from localdost.accounts.attempts import remember_browser
from localdost.accounts.forms import PasswordForm, SignInForm
from localdost.accounts.owner import has_owner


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


urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", TemplateView.as_view(template_name="accounts/account.html"), name="account"),
    path("account/password/", change_password, name="password"),
]
