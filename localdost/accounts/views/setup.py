from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from localdost.accounts.forms import NewAccountForm
from localdost.accounts.owner import create_owner, has_owner, is_setup_token


@login_not_required
@never_cache
def set_up_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "accounts/setup_closed.html", {"has_owner": has_owner()}, status=404)
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    if owner := create_owner(form.cleaned_data["username"], form.cleaned_data["password"]):
        login(request, owner)
    return redirect("runs")


urlpatterns = [path("setup/<str:token>/", set_up_owner, name="setup")]
