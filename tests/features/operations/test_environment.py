import runpy
import sys
from socket import AF_INET
from types import SimpleNamespace

import pytest

from localdost.base import environment
from localdost.base.errors import SetupError
from localdost.server.address import publish_address

NUMBERS = ("WORKERS", "TEST_WORKERS", "API_READS", "API_WRITES", "DIGEST_HOUR", "KEEP_DAYS")
BAD = {
    **{f"LOCALDOST_{name}": ["two", "-1", "1.5", "²", "9" * 5000] for name in NUMBERS},
    "LOCALDOST_URL": ["qa.example.com", "https://", "https://qa/app", "http://[::1", "http://a:99999"],
    "LOCALDOST_ALLOWED_HOSTS": ["https://qa.example.com"],
    "LOCALDOST_PUSH_HOSTS": ["ntfy.lan/topic"],
    "LOCALDOST_TIME_ZONE": ["Berlin", "Europe", "../etc"],
    "LOCALDOST_LOG_LEVEL": ["loud"],
    "LOCALDOST_ARTIFACTS": [
        "artifacts",
        "gs://bucket",
        "s3://",
        "s3://key:hunter2@bucket",
        "s3://bucket/../x",
    ],
    "DATABASE_URL": ["localdost", "mysql://me:hunter2@db/x", "postgres://me:hunter2@db:port/x", "sqlite://"],
    "REDIS_URL": [
        "localhost:6379",
        "redis://:hunter2@cache:port",
        "redis://cache?bogus=1",
        "redis://cache?socket_timeout=x",
    ],
}


def load():
    return runpy.run_module("localdost.settings")


@pytest.fixture(autouse=True)
def _as_at_a_start(monkeypatch):
    monkeypatch.delitem(sys.modules, "localdost.settings")


@pytest.mark.parametrize("name", BAD)
def test_a_bad_value_is_one_line_that_names_it_and_an_empty_one_is_the_default(name, monkeypatch):
    usual = {key: value for key, value in load().items() if key.isupper()}
    for value in BAD[name]:
        monkeypatch.setenv(name, value)
        with pytest.raises(SetupError, match=rf"\A{name} [^\n]*\.\Z") as refusal:
            load()
        assert "hunter2" not in str(refusal.value)
    for value in ("", " \r"):
        monkeypatch.setenv(name, value)
        assert usual.items() <= load().items()


def test_values_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("LOCALDOST_URL", "HTTPS://QA.example.com:8443/\r")
    monkeypatch.setenv("LOCALDOST_ALLOWED_HOSTS", "qa.lan:8000, [fe80::1%eth0],")
    monkeypatch.setenv("LOCALDOST_METRICS_TOKEN", "$ecret")
    settings = load()
    assert settings["CSRF_TRUSTED_ORIGINS"] == ["https://qa.example.com:8443"]
    assert settings["ALLOWED_HOSTS"][3:] == ["qa.example.com", "qa.lan", "[fe80::1%eth0]"]
    assert settings["LOCALDOST_METRICS_TOKEN"] == "$ecret"


@pytest.mark.parametrize(
    ("name", "value", "extra"),
    [("DATABASE_URL", "postgres://db/qa", "postgres"), ("LOCALDOST_ARTIFACTS", "s3://files", "s3")],
)
def test_a_missing_extra_is_named(name, value, extra, monkeypatch):
    monkeypatch.setenv(name, value)
    monkeypatch.setattr(environment, "find_spec", lambda module: None)
    with pytest.raises(SetupError, match=rf"pip install '\.\[{extra}\]'"):
        load()


def test_an_emptied_key_is_named(home):
    (home / "keys").mkdir(parents=True, exist_ok=True)
    (home / "keys/django").write_text("")
    with pytest.raises(SetupError, match="keys/django is empty"):
        load()


def test_a_server_for_all_addresses_names_those_that_a_phone_can_reach(monkeypatch):
    cards = [SimpleNamespace(family=AF_INET, address=name) for name in ("127.0.0.1", "192.168.1.5")]
    listener = SimpleNamespace(family=AF_INET, getsockname=lambda: ("0.0.0.0", 9000))
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {"card": cards})
    monkeypatch.setenv("LOCALDOST_ALLOWED_HOSTS", "")
    for url, expected in (("", ["http://192.168.1.5:9000/"]), ("https://qa.example.com", [])):
        monkeypatch.setenv("LOCALDOST_URL", url)
        assert publish_address(listener) == expected
