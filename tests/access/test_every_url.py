import re
import uuid

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.access.table import ACCESS, ROLES
from tests.support.api import api_as

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
UNUSED_ID = 987654


def every_url(patterns=None, prefix=""):
    """Each name, with its route."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from every_url(pattern.url_patterns, route)
        else:
            yield pattern.name, route


def address(name, route, run):
    """Of the real run or watch where the route names one."""
    if name == "bundle":
        return reverse(name, args=["css"])
    route = route.replace("runs/<int:pk>", f"runs/{run.pk}").replace(
        "watches/<int:pk>", f"watches/{run.watch_id}"
    )
    return "/" + re.sub(r"<.*?>", str(UNUSED_ID), re.sub(r"<uuid:.*?>", str(uuid.uuid4()), route))


def is_turned_away(response):
    to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return to_sign_in or response.status_code in (401, 403)


def test_the_table_lists_every_url():
    assert sorted(name or route for name, route in every_url()) == sorted(ACCESS)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_reaches_just_what_the_table_says(request, role, run, sealed):
    user = None if role == "stranger" else request.getfixturevalue(role)
    pages = Client()
    api = api_as(user) if user else pages
    if user:
        pages.force_login(user)
    cookies, wrong = {name: cookie.value for name, cookie in pages.cookies.items()}, []
    for name, route in every_url():
        url = address(name, route, run)
        is_api = url.startswith("/api/") and name != "api-docs"
        for method in METHODS if is_api else METHODS[:2]:
            pages.cookies.load(cookies)  # a sign-out drops them
            with transaction.atomic():
                response = (api if is_api else pages).generic(method, url)
                transaction.set_rollback(True)
            least = ACCESS.get(name, ("owner", "owner"))[method != "GET"]
            is_allowed = ROLES.index(role) >= ROLES.index(least)
            if response.status_code != 405 and is_turned_away(response) == is_allowed:
                wrong.append(f"{method} {url} answered {response.status_code}, but is for: {least}")
    assert not wrong


def test_no_write_is_taken_from_another_site(run, owner, sealed):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    answers = {
        name: browser.generic("POST", address(name, route, run)).status_code for name, route in every_url()
    }
    assert {name for name, status in answers.items() if status != 403} == {"github-webhook"}  # it is signed


def test_an_id_too_large_for_the_database_is_not_found(run, owner, client, sealed):
    client.force_login(owner)
    for _, route in every_url():
        if "<int:" in route:
            assert client.get("/" + re.sub(r"<.*?>", "9" * 30, route)).status_code == 404, route
