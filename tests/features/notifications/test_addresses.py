"""The validator alone: names are answered from a table, and nothing is sent."""

import socket
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviews.engine.errors import InputError
from reviews.features.notifications.addresses import checked_target

OUTSIDE = "93.184.215.14"
INSIDE = (
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "169.254.169.254"),
    *("168.63.129.16", "192.0.0.192", "224.0.0.1", "255.255.255.255"),
    *("::1", "::", "fe80::1", "fd00::1", "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::1"),
    *("81.2.69.10", "81.2.69.99", "2a02:1:2:3::99"),  # this server, and its neighbours
)


@pytest.fixture(autouse=True)
def names(monkeypatch):
    table = {"push.example": [OUTSIDE]}

    def look_up(host, port, **options):
        if host not in table:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, port)) for address in table[host]]

    card = [
        SimpleNamespace(family=socket.AF_INET, address="81.2.69.10", netmask="255.255.255.0"),
        SimpleNamespace(
            family=socket.AF_INET6, address="2a02:1:2:3::1%eth0", netmask="ffff:ffff:ffff:ffff::"
        ),
    ]
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"eth0": card})
    return table


@pytest.mark.parametrize("address", [OUTSIDE, "2a00:1450::5f", "64:ff9b::5db8:d70e"])
def test_a_public_service_is_taken_with_the_addresses_that_were_checked(names, address):
    names["push.example"] = [address]
    assert checked_target("https://Push.Example/w/?token=a%2Fb:c") == ("push.example", 443, True, [address])


@pytest.mark.parametrize("address", INSIDE)
def test_one_inner_address_refuses_the_name(names, address):
    names["push.example"] = [OUTSIDE, address]
    with pytest.raises(InputError, match="private network"):
        checked_target("https://push.example/topic")


@pytest.mark.parametrize(
    "url",
    [
        "http://push.example/t",
        "https://push.example:8443/t",
        "https://push.example:99999/t",
        "ftp://push.example/t",
        "https://user@push.example/t",
        "https://push.example\\@other.example/t",
        "https://push.example/t\r\nHost: other",
        "https://push.example/t#part",
        "https://[::1/t",
        "https://unknown.example/t",
        "https://push.example/" + "t" * 3000,
        "",
    ],
    ids=lambda url: repr(url[:40]),
)
def test_other_addresses_are_refused(url):
    with pytest.raises(InputError):
        checked_target(url)


def test_the_operator_allows_one_host_and_port(names, settings):
    names["ntfy.lan"] = ["192.168.1.9"]
    settings.LOCALDOST_PUSH_HOSTS = ["NTFY.lan", " ntfy.lan:2586"]
    assert [checked_target(f"http://ntfy.lan{port}/t").port for port in ("", ":2586")] == [80, 2586]
    with pytest.raises(InputError, match=r"add ntfy\.lan:6379 to"):
        checked_target("http://ntfy.lan:6379/t")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("[]:/.@\\#%0af \0é"), st.sampled_from(["", "push.example"]))
def test_any_text_is_refused_or_leads_outside(rest, host):
    with suppress(InputError):
        assert checked_target(f"https://{host}{rest}").addresses == [OUTSIDE]
