import base64
import json
import ssl
import subprocess

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import connection
from django.utils import timezone

from reviews.engine.errors import InputError
from reviews.features.notifications import transport
from reviews.features.notifications.devices import add_browser, add_topic, send_test
from reviews.features.notifications.sending import notify
from reviews.features.notifications.web_push import public_key
from reviews.jobs import outbox
from reviews.models import Device, Notification, OutboxMessage


@pytest.fixture
def tell(work):
    def tell(key="news"):
        notify(
            Notification(key=key, title="Grüße", body="A\nB", path="/runs/1/", urgency="high"),
            Device.objects.all(),
        )
        work()

    return tell


@pytest.fixture
def wait(work):
    def wait():
        OutboxMessage.objects.update(due_at=timezone.now())
        outbox.sweep()
        work()

    return wait


def test_each_signature_is_for_its_own_service(push_service, tester, tell):
    services = [push_service(), push_service()]
    for service in services:
        add_browser(tester, "A phone", **service.subscription)
    tell()
    key = ec.EllipticCurvePublicKey.from_encoded_point(
        ec.SECP256R1(), base64.urlsafe_b64decode(public_key() + "=")
    )
    for service in services:
        [request] = service.received
        token, _, sent_key = request.headers["Authorization"].removeprefix("vapid t=").partition(",k=")
        assert jwt.decode(token, key, ["ES256"], audience=service.url)["sub"] == "https://127.0.0.1"
        assert (sent_key, request.headers["TTL"], request.path) == (
            public_key(),
            "86400",
            "/send/one-browser",
        )
        assert service.payloads[0]["title"] == "Grüße"


def test_dead_subscriptions_go_and_a_busy_one_is_tried_again(push_service, tester, tell, wait):
    services = {status: push_service(status) for status in (410, 404, 503, 201)}
    for status, service in services.items():
        add_browser(tester, str(status), **service.subscription)
    tell()
    assert {device.name: bool(device.error) for device in Device.objects.all()} == {"503": True, "201": False}
    assert len(services[201].payloads) == 1

    outbox.deliver_due()  # the queue may deliver a task twice
    assert len(services[503].received) == 1
    services[503].status = 201
    wait()
    wait()
    assert [len(service.received) for service in services.values()] == [1, 1, 2, 1]
    assert not Device.objects.exclude(error="").exists()


@pytest.mark.parametrize(("status", "tries"), [(500, 5), (403, 1), (307, 1)])
def test_trying_ends_and_no_redirect_is_followed(phone, tell, wait, status, tries):
    phone.status = status
    tell()
    for _ in range(6):
        wait()
    assert [request.path for request in phone.received] == ["/send/one-browser"] * tries
    assert str(status) in Device.objects.get().error


def test_the_address_is_checked_again_when_sending(phone, tell, settings):
    settings.LOCALDOST_PUSH_HOSTS = []
    tell()
    assert not phone.received
    assert "LOCALDOST_PUSH_HOSTS" in Device.objects.get().error


def test_ntfy_gets_the_news_with_a_full_link(push_service, tester, tell, settings):
    settings.LOCALDOST_URL = "https://qa.example.com"
    ntfy = push_service(200)
    add_topic(tester, f" {ntfy.url}/sub/quiet-name/ ", "tk_secret")
    tell()
    [request] = ntfy.received
    assert (request.path, request.headers["Authorization"]) == ("/sub/", "Bearer tk_secret")
    assert json.loads(request.body) == {
        "topic": "quiet-name",
        "title": "Grüße",
        "message": "A\nB",
        "click": "https://qa.example.com/runs/1/",
        "priority": 4,
    }
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM reviews_device")
        stored = str(cursor.fetchall())
    assert "tk_secret" not in stored
    assert "quiet-name" not in stored


@pytest.mark.parametrize(
    ("own", "opened_at", "expected"),
    [
        ("http://localhost:8000", "laptop.lan:8000", "http://laptop.lan:8000"),
        ("http://127.0.0.1:8001", "localhost:8000", "http://127.0.0.1:8001"),
        ("https://qa.example.com", "laptop.lan:8000", "https://qa.example.com"),
    ],
)
def test_an_ntfy_link_opens_on_the_phone_that_added_the_topic(
    client, push_service, tester, tell, settings, own, opened_at, expected
):
    settings.LOCALDOST_URL, settings.ALLOWED_HOSTS = own, ["laptop.lan", "localhost"]
    ntfy = push_service(200)
    client.force_login(tester)
    client.post("/account/notifications/", {"address": f"{ntfy.url}/topic"}, headers={"Host": opened_at})
    tell()
    assert json.loads(ntfy.received[0].body)["click"] == f"{expected}/runs/1/"


def test_a_lost_key_is_told_and_stops_no_other_device(phone, push_service, tester, home, tell):
    (home / "keys" / "encryption").unlink()
    other = push_service()
    add_browser(tester, "Another", **other.subscription)
    tell()
    assert len(other.received) == 1
    assert "is lost" in Device.objects.get(name="A phone").error


def test_https_needs_a_trusted_certificate(push_service, tester, tmp_path, program, monkeypatch):
    pem = tmp_path / "service.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=push -addext"
    command = [
        program("openssl"),
        *request.split(),
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        "key",
        "-out",
        pem,
    ]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, tmp_path / "key")
    ntfy = push_service(tls=tls)
    device = add_topic(tester, f"{ntfy.host}/topic")
    with pytest.raises(InputError, match="not trusted"):
        send_test(device)

    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    monkeypatch.setattr(transport, "_tls", transport._tls.__wrapped__)
    send_test(device)
    assert len(ntfy.received) == 1


def test_the_page_adds_tries_and_removes_only_ones_own(client, push_service, tester, owner):
    ntfy = push_service(200)
    client.force_login(tester)
    assert "End the address" in client.post("/account/notifications/", {"address": ntfy.url}).text
    client.post("/account/notifications/", {"address": f"{ntfy.url}/topic"})
    device = f"/account/devices/{Device.objects.get().pk}"
    assert "on its way" in client.post(f"{device}/test/", follow=True).text
    ntfy.status = 404
    assert "answered 404" in client.post(f"{device}/test/", follow=True).text
    client.post(f"{device}/digest/", {"wanted": "yes"})
    assert Device.objects.get().wants_digest

    client.force_login(owner)
    assert {client.post(f"{device}/{act}/").status_code for act in ("test", "digest", "remove")} == {404}
    client.force_login(tester)
    client.post(f"{device}/remove/")
    assert not Device.objects.exists()


def test_a_browser_subscribes_until_it_signs_out(client, push_service, tester):
    subscription = push_service().subscription
    client.force_login(tester)
    for broken in ({"p256dh": "AAAA"}, {"auth": "short"}, {"auth": "é"}):
        answer = client.post("/account/notifications/subscribe/", subscription | broken, follow=True)
        assert "not a subscription" in answer.text
    for _ in range(2):
        client.post(
            "/account/notifications/subscribe/", subscription, headers={"User-Agent": "Android Chrome"}
        )
    assert Device.objects.get().name == "Chrome on Android"
    client.post("/sign-out/")
    assert not Device.objects.exists()
