"""However a browser's session ends, its notifications end with it."""

from itertools import count

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from localdost.accounts import people
from localdost.accounts.models import Role, User
from reviews.features.notifications import devices
from reviews.features.notifications.sending import notify
from reviews.jobs.outbox import deliver_due
from reviews.models import Device, Notification
from tests.support.browser import PASSWORD, phone_of  # noqa: F401

NEW = "another long phrase"
CHANGE = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def member(transactional_db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    return User.objects.create_user("member", PASSWORD)


def sign_in(client, username="member"):
    assert client.post("/sign-in/", {"username": username, "password": PASSWORD}).status_code == 302


@pytest.fixture
def subscribed(member, push_service):
    def new_browser():
        client, service = Client(), push_service()
        sign_in(client)
        client.post("/account/notifications/subscribe/", service.subscription)
        return client, service

    return new_browser


@pytest.fixture
def reached():
    """Sends news, and says which of the services got it."""
    numbers = count()

    def send(*services):
        before = [len(service.received) for service in services]
        notify(Notification(key=f"news:{next(numbers)}", title="News", path="/"), Device.objects.all())
        deliver_due()
        return [len(service.received) > had for service, had in zip(services, before, strict=True)]

    return send


def test_a_new_password_leaves_only_this_browser_and_the_topics(member, subscribed, push_service, reached):
    (here, this), (_, other), older, topic = subscribed(), subscribed(), push_service(), push_service()
    devices.add_browser(member, "Of no known session", **older.subscription)
    devices.add_topic(member, f"{topic.url}/releases")
    assert reached(this, other, older, topic) == [True, True, True, True]
    here.post("/account/password/", CHANGE)
    assert reached(this, other, older, topic) == [True, False, False, True]
    people.reset_password(member, PASSWORD)
    assert reached(this, topic) == [False, True]


def test_news_that_waits_is_not_sent_to_a_removed_person(member, subscribed):
    _, service = subscribed()
    notify(Notification(key="news", title="News", path="/"), Device.objects.all())
    people.remove_person(member)
    deliver_due()
    assert service.received == []


def test_signing_out_needs_no_second_cookie(subscribed):
    client, _ = subscribed()
    del client.cookies[devices.COOKIE]
    client.post("/sign-out/")
    assert not Device.objects.exists()


def test_an_expired_session_gets_none_until_the_next_sign_in(subscribed, reached):
    client, service = subscribed()
    Session.objects.update(expire_date=timezone.now())
    sign_in(Client())
    assert reached(service) == [False]
    assert "signed out" in Device.objects.get().error
    sign_in(client)
    assert (Device.objects.get().error, reached(service)) == ("", [True])


def test_somebody_else_who_signs_in_there_ends_them(subscribed):
    client, _ = subscribed()
    User.objects.create_user("next", PASSWORD)
    sign_in(client, "next")
    assert not Device.objects.exists()


def test_a_new_password_does_not_undo_a_change_of_role(member):
    User.objects.update(role=Role.ADMIN)
    people.change_password(member, NEW)
    assert (User.objects.get().role, User.objects.get().check_password(NEW)) == (Role.ADMIN, True)


@pytest.mark.slow
def test_changing_the_password_on_a_phone(member, subscribed, reached, phone_of):  # noqa: F811
    _, other = subscribed()
    page = phone_of(member, "/account/password/")
    for name, text in CHANGE.items():
        page.locator(f"[name={name}]").fill(text)
    assert reached(other) == [True]
    page.get_by_role("button", name="Change password").click()
    page.get_by_text("get no notifications").wait_for()
    assert reached(other) == [False]
