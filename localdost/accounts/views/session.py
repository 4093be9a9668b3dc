from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path
from django.views.generic import TemplateView

from localdost.accounts.forms import SignInForm
from localdost.accounts.owner import has_owner

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html",
    authentication_form=SignInForm,
    extra_context={"has_owner": has_owner},
)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", TemplateView.as_view(template_name="accounts/account.html"), name="account"),
]
