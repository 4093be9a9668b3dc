import re
import stat

import pytest
from django.urls import get_resolver, reverse

from localdost.accounts.models import User
from localdost.accounts.owner import setup_token
from localdost.base.keys import key
from tests.support.browser import PASSWORD

ACCOUNT = {"username": "owner", "password": PASSWORD, "password_again": PASSWORD}


def pages_behind_sign_in(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from pages_behind_sign_in(pattern.url_patterns, route)
        elif getattr(pattern.callback, "login_required", True):
            yield route


def test_every_page_needs_a_sign_in(client, db):
    routes = list(pages_behind_sign_in(get_resolver().url_patterns))
    assert {"", "runs/<int:pk>/", "runs/<int:pk>/files/", "watches/", "account/"} <= set(routes)
    for route in routes:
        response = client.get("/" + re.sub(r"<.*?>", "1", route))
        assert response.status_code != 200, route
    assert client.get("/watches/").url == "/sign-in/?next=/watches/"


def test_a_fragment_sends_the_whole_page_to_sign_in(client, db):
    response = client.get("/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/runs/4/"})
    assert response["HX-Redirect"] == "/sign-in/?next=%2Fruns%2F4%2F"


def test_the_link_creates_the_owner_once(client, db):
    link = reverse("setup", args=[setup_token()])
    assert client.post(reverse("setup", args=["guess"]), ACCOUNT).status_code == 404
    assert "too common" in client.post(link, ACCOUNT | {"password": "password1"}).text
    assert "differ" in client.post(link, ACCOUNT | {"password_again": "another phrase"}).text
    assert not User.objects.exists()

    assert "No runs yet" in client.post(link, ACCOUNT, follow=True).text
    assert client.post(link, ACCOUNT | {"username": "outsider"}).status_code == 404
    assert [(user.username, user.role) for user in User.objects.all()] == [("owner", "owner")]
    assert setup_token() is None

    client.post("/sign-out/")
    assert client.get("/").status_code == 302
    assert client.post("/sign-in/", {"username": "Owner", "password": PASSWORD}).url == "/"


def test_a_tester_cannot_change_watches(client, tester, watch):
    client.force_login(tester)
    for url in ("/watches/add/", f"/watches/{watch.pk}/pause/", f"/watches/{watch.pk}/remove/"):
        assert client.post(url).status_code == 403
    assert client.get(watch.get_absolute_url()).status_code == 200


def test_pages_forbid_inline_and_foreign_code(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy


@pytest.mark.parametrize("name", ["django", "encryption"])
def test_a_key_is_private_and_made_once(home, name):
    assert key(name) == key(name)
    assert stat.S_IMODE((home / "keys" / name).stat().st_mode) == 0o600
