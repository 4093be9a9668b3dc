"""Who may open what. Every view needs a sign-in unless it is marked `login_not_required`."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from localdost.accounts.models import User

View = Callable[..., HttpResponse]


class Request(HttpRequest):
    """What a view behind the sign-in receives."""

    user: User
    htmx: HtmxDetails


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if not request.htmx:
            return super().handle_no_permission(request, view_func)
        # A plain redirect would put the sign-in page inside the fragment that was asked for.
        query = urlencode({"next": request.htmx.current_url_abs_path or "/"})
        return HttpResponseClientRedirect(f"{reverse('sign-in')}?{query}")


def admin_required(view: View) -> View:
    return _only_for(lambda user: user.is_admin, view)


def owner_required(view: View) -> View:
    return _only_for(lambda user: user.is_owner, view)


def _only_for(is_allowed: Callable[[User], bool], view: View) -> View:
    @wraps(view)
    def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        if not is_allowed(request.user):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded
