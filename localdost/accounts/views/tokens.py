from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from localdost.accounts.access import Request
from localdost.accounts.tokens import create_token
from localdost.ui.forms import OnceForm, posted


class TokenForm(OnceForm):
    name = forms.CharField(max_length=100, help_text="What will use it, such as a release script.")
    access = forms.ChoiceField(choices=[("read", "Read only"), ("write", "All that I can do")])


@never_cache
def tokens(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        if form.is_repeat(request):
            messages.info(request, "That token is made already. If you lost it, revoke it and make another.")
            return redirect("tokens")
        try:
            _, secret = create_token(
                request.user, form.cleaned_data["name"], form.cleaned_data["access"] == "read"
            )
            form.note_done(request)
            form = TokenForm()
        except ValidationError as error:
            form.add_error(None, error)
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("-id")}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    token.delete()
    messages.info(request, f"The token {token} is revoked.")
    return redirect("tokens")


urlpatterns = [
    path("account/tokens/", tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", revoke, name="token-revoke"),
]
