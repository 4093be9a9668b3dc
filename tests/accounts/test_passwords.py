import sys
from subprocess import run

import pytest
from django.test import Client
from django.utils import timezone

from localdost.accounts.attempts import WINDOW
from localdost.accounts.models import PasswordAttempt
from localdost.accounts.people import reset_password
from reviews.engine.limits import MAX_WRONG_PASSWORDS, MAX_WRONG_PASSWORDS_FROM_ADDRESS
from tests.support.browser import PASSWORD

NEW = "another long phrase"


def sign_in(client=None, username="owner", password=PASSWORD, **extra):
    return (
        (client or Client())
        .post("/sign-in/", {"username": username, "password": password}, **extra)
        .status_code
    )


def lock_out():
    for number in range(MAX_WRONG_PASSWORDS):
        assert sign_in(username=" OWNER", password="guess", REMOTE_ADDR=f"203.0.113.{number}") == 200


def test_wrong_passwords_close_a_username_for_a_while(owner):
    lock_out()
    refusal = Client().post("/sign-in/", {"username": "owner", "password": PASSWORD})
    assert (refusal.status_code, "Try again in 15 minutes" in refusal.text) == (429, True)
    PasswordAttempt.objects.update(at=timezone.now() - WINDOW)
    assert sign_in() == 302


def test_right_passwords_are_not_counted(owner):
    assert {sign_in() for _ in range(MAX_WRONG_PASSWORDS + 1)} == {302}


def test_an_unknown_username_is_answered_like_a_known_one(owner):
    assert [sign_in(username="nobody") for _ in range(MAX_WRONG_PASSWORDS + 1)][-2:] == [200, 429]


def test_a_stranger_cannot_lock_out_a_known_browser(owner, client):
    sign_in(client)
    client.post("/sign-out/")
    lock_out()
    assert sign_in(client) == 302
    assert [sign_in(client, password="guess") for _ in range(MAX_WRONG_PASSWORDS + 1)][-1] == 429


@pytest.mark.parametrize("has_proxy", [False, True])
def test_one_address_cannot_try_many_usernames(owner, settings, has_proxy):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if has_proxy else None
    for number in range(MAX_WRONG_PASSWORDS_FROM_ADDRESS):
        sign_in(username=f"name{number}", HTTP_X_FORWARDED_FOR=f"198.51.100.{number}, 203.0.113.1")
    assert sign_in(HTTP_X_FORWARDED_FOR="203.0.113.1") == 429
    assert sign_in(HTTP_X_FORWARDED_FOR="203.0.113.2") == (302 if has_proxy else 429)


def test_changing_a_password_signs_out_other_browsers(owner, client):
    other = Client()
    sign_in(client)
    sign_in(other)
    sent = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    assert client.post("/account/password/", sent | {"old_password": "guess"}).status_code == 200
    client.post("/account/password/", sent)
    assert (client.get("/").status_code, other.get("/").status_code, sign_in(password=NEW)) == (200, 302, 302)


def test_a_reset_signs_out_and_unlocks(owner, client):
    sign_in(client)
    lock_out()
    for _ in range(MAX_WRONG_PASSWORDS):
        sign_in(client, password="forgotten")
    reset_password(owner, NEW)
    assert (client.get("/").status_code, sign_in(), sign_in(client, password=NEW)) == (302, 200, 302)


@pytest.mark.slow
def test_the_command_resets_a_password(localdost):
    def python(code):
        start = "import django; django.setup(); from localdost.accounts.models import User; "
        return run([sys.executable, "-c", start + code], check=True, capture_output=True, text=True).stdout

    unknown = localdost("reset-password", "owner")
    assert (unknown.returncode, "Nobody is called owner" in unknown.stderr) == (2, True)
    python("User.objects.create_user('owner', role='owner')")
    weak = localdost("reset-password", "owner", "--stdin", input="password1\n")
    assert (weak.returncode, weak.stderr) == (2, "localdost: This password is too common.\n")
    assert localdost("reset-password", "Owner", "--stdin", input=f"\ufeff{NEW}\r\n").returncode == 0
    assert python(f"print(User.objects.get().check_password({NEW!r}))") == "True\n"
