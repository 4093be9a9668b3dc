import re

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from localdost.accounts import people
from localdost.accounts.models import ApiToken, Invite, User
from tests.support.api import api_as
from tests.support.browser import PASSWORD

ACCOUNT = {"username": "newcomer", "password": PASSWORD, "password_again": PASSWORD}


def invite(client, role="tester"):
    return re.search(r"/join/[\w-]+/", client.post("/account/people/", {"role": role}).text)[0]


def test_a_link_makes_one_account_with_its_role(client, owner):
    client.force_login(owner)
    link, guest = invite(client, "admin"), Client()
    assert link.split("/")[2] not in str(Invite.objects.values()) + client.get("/account/people/").text
    assert "is taken" in guest.post(link, ACCOUNT | {"username": "OWNER"}).text
    assert guest.post(link, ACCOUNT | {"role": "owner"}).url == "/"
    assert guest.get("/watches/add/").status_code == 200
    assert Client().post(link, ACCOUNT | {"username": "outsider"}).status_code == 404
    assert dict(User.objects.values_list("username", "role")) == {"owner": "owner", "newcomer": "admin"}


def test_a_link_starts_with_an_address_that_others_can_open(client, owner, settings):
    def page(host):
        return client.post("/account/people/", {"role": "tester"}, headers={"Host": host}).text

    settings.LOCALDOST_URL, settings.ALLOWED_HOSTS = "http://localhost:8000", ["laptop.lan", "localhost"]
    client.force_login(owner)
    from_afar = page("laptop.lan:8000")
    assert "http://laptop.lan:8000/join/" in from_afar
    assert "only on the server itself" not in from_afar
    assert "only on the server itself" in page("localhost:8000")


def test_of_two_people_with_one_link_only_the_first_gets_in(owner):
    made, _ = people.invite("tester")
    with pytest.raises(ValidationError, match="taken"):
        people.accept(made, "Owner", PASSWORD)
    people.accept(made, "tester", PASSWORD)
    with pytest.raises(ValidationError, match="a moment ago"):
        people.accept(made, "outsider", PASSWORD)


def test_an_old_or_withdrawn_link_is_dead(client, owner):
    client.force_login(owner)
    withdrawn = invite(client)
    client.post(f"/account/invites/{Invite.objects.get().pk}/withdraw/")
    old = invite(client)
    Invite.objects.update(expires_at=timezone.now())
    assert {Client().post(link, ACCOUNT).status_code for link in (old, withdrawn)} == {404}


def test_a_role_holds_at_once_and_removal_ends_everything(client, owner):
    tester = User.objects.create_user("tester")
    browser, api = Client(), api_as(tester)
    browser.force_login(tester)
    client.force_login(owner)
    assert api.get("/api/v1/github/").status_code == 403
    client.post(f"/account/people/{tester.pk}/role/", {"role": "admin"})
    assert api.get("/api/v1/github/").status_code == 200
    client.post(f"/account/people/{tester.pk}/remove/")
    assert (browser.get("/").status_code, api.get("/api/v1/runs/").status_code) == (302, 401)


def test_there_is_always_one_owner(client, owner):
    tester, api = User.objects.create_user("tester"), api_as(owner)
    client.force_login(owner)
    client.post(f"/account/people/{tester.pk}/role/", {"role": "owner"})
    client.post(f"/account/people/{owner.pk}/role/", {"role": "tester"})
    client.post(f"/account/people/{owner.pk}/remove/")
    client.post("/account/people/", {"role": "owner"})
    assert api.put(f"/api/v1/people/{owner.pk}/", {"role": "tester"}).status_code == 400
    assert api.delete(f"/api/v1/people/{owner.pk}/").status_code == 400
    assert api.post("/api/v1/invites/", {"role": "owner"}).status_code == 400
    assert dict(User.objects.values_list("username", "role")) == {"owner": "owner", "tester": "tester"}
    assert not Invite.objects.exists()


@pytest.mark.parametrize(
    ("url", "model", "fields"),
    [
        ("/account/people/", Invite, {"role": "tester", "note": "A tester"}),
        ("/account/tokens/", ApiToken, {"access": "read", "name": "A script"}),
    ],
)
def test_a_post_that_is_sent_again_makes_nothing(client, owner, url, model, fields):
    client.force_login(owner)
    sent = fields | {"once": client.get(url).context["form"]["once"].value()}
    made = client.post(url, sent)
    assert "is made already" in client.post(url, sent, follow=True).text
    assert model.objects.count() == 1
    client.post(url, fields | {"once": made.context["form"]["once"].value()})
    assert model.objects.count() == 2
