import secrets

from django import forms
from django.contrib import messages
from django.forms import DateField, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request
from localdost.ui.forms import AS_TYPED, posted
from reviews.engine.errors import InputError
from reviews.features.notifications import devices, sessions
from reviews.features.notifications.digest import Digest
from reviews.features.notifications.web_push import public_key
from reviews.refusals import refused_by_message, refused_on_form

# The first match names it: most user agents also claim to be those further on.
BROWSERS = {"Edg": "Edge", "SamsungBrowser": "Samsung Internet", "Firefox": "Firefox", "Chrome": "Chrome"}
SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


class TopicForm(forms.Form):
    address = forms.CharField(label="Topic address", widget=forms.TextInput({"inputmode": "url", **AS_TYPED}))
    token = forms.CharField(
        label="Access token",
        required=False,
        max_length=200,
        help_text="Only for a protected topic. It is stored encrypted.",
        widget=forms.PasswordInput({"autocomplete": "off"}),
    )


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField()
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=100)


def notifications(request: Request) -> HttpResponse:
    form = TopicForm(posted(request))
    form.fields["address"].help_text = (
        "The ntfy server, and anyone who guesses the topic, can read the headlines. "
        f"Pick a name like ntfy.sh/localdost-{secrets.token_hex(8)}"
    )
    if form.is_valid():
        with refused_on_form(form, "address"):
            devices.add_topic(request.user, **form.cleaned_data, site=request.build_absolute_uri("/"))
            messages.info(request, "The topic is added. Subscribe to it in the ntfy app, then send a test.")
            return redirect("notifications")
    if this_device := devices.this_browser(request).first():
        sessions.hold(request, this_device)
    context = {
        "form": form,
        "devices": request.user.devices.order_by("id"),
        "this_device": this_device,
        "public_key": public_key(),
    }
    return render(request, "notifications/devices.html", context)


@require_POST
def subscribe(request: Request) -> HttpResponse:
    form, response = SubscriptionForm(request.POST), redirect("notifications")
    with refused_by_message(request):
        if not form.is_valid():
            raise InputError("The browser sent no subscription. Reload the page and try again.")
        device = devices.add_browser(request.user, _browser_name(request), **form.cleaned_data)
        devices.this_browser(request).exclude(pk=device.pk).delete()
        sessions.hold(request, device)
        response.set_cookie(
            devices.COOKIE,
            device.digest,
            devices.COOKIE_LIFE,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


def _browser_name(request: Request) -> str:
    agent = request.headers.get("User-Agent", "")
    usual = "Safari" if "AppleWebKit" in agent else "A browser"
    browser = next((name for mark, name in BROWSERS.items() if mark in agent), usual)
    return next((f"{browser} on {system}" for system in SYSTEMS if system in agent), browser)


@require_POST
def send_test(request: Request, pk: int) -> HttpResponse:
    device = get_object_or_404(request.user.devices, pk=pk)
    with refused_by_message(request, "The test was not delivered."):
        devices.send_test(device)
        messages.info(request, f"A test is on its way to {device}.")
    return redirect("notifications")


@require_POST
def choose_digest(request: Request, pk: int) -> HttpResponse:
    device = get_object_or_404(request.user.devices, pk=pk)
    devices.set_digest(device, request.POST.get("wanted") == "yes")
    messages.info(
        request, f"{device} {'now gets' if device.wants_digest else 'no longer gets'} the daily digest."
    )
    return redirect("notifications")


@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.devices, pk=pk).delete()
    return redirect("notifications")


@require_safe
def show_digest(request: Request) -> HttpResponse:
    try:
        day = DateField(required=False).clean(request.GET.get("day"))
    except ValidationError:
        raise Http404 from None
    return render(request, "notifications/digest.html", {"digest": Digest(day or timezone.localdate())})


urlpatterns = [
    path("account/notifications/", notifications, name="notifications"),
    path("account/notifications/subscribe/", subscribe, name="push-subscribe"),
    path("account/devices/<int:pk>/test/", send_test, name="device-test"),
    path("account/devices/<int:pk>/digest/", choose_digest, name="device-digest"),
    path("account/devices/<int:pk>/remove/", remove, name="device-remove"),
    path("digest/", show_digest, name="digest"),
]
