"""Where a notification may go. A member chooses the address, so it must not lead into our own network."""

import ipaddress
import re
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings

from reviews.engine.errors import InputError

MAX_ADDRESS_LENGTH = 2000
PORTS = {"https": 443, "http": 80}
# No user name, fragment, space or backslash, on which two parsers could disagree.
PLAIN_URL = re.compile(
    r"https?://([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?(/[!$-\[\]-~]*)?", re.ASCII | re.IGNORECASE
)
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
SPECIAL = (ipaddress.ip_network("192.0.0.0/24"), ipaddress.ip_network("168.63.129.16/32"))  # cloud hosts' own

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class UnknownHost(InputError):
    """The name did not resolve, which may pass."""


class Target(NamedTuple):
    host: str
    port: int
    is_secure: bool
    addresses: list[str]  # to connect to, so that a second lookup cannot give another answer


def checked_target(url: str) -> Target:
    try:
        if len(url) > MAX_ADDRESS_LENGTH or not PLAIN_URL.fullmatch(url):
            raise ValueError
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or PORTS[parts.scheme]
    except ValueError:
        raise InputError("Give a full address that starts with https://, with no user name in it.") from None
    name = f"[{host}]" if ":" in host else host
    allowed = {entry.strip().lower() for entry in settings.LOCALDOST_PUSH_HOSTS}
    is_allowed = f"{name}:{port}" in allowed or (name in allowed and port in PORTS.values())
    advice = f"To allow it, add {name}:{port} to the server's LOCALDOST_PUSH_HOSTS, and restart it."
    if not is_allowed and (parts.scheme, port) != ("https", 443):
        raise InputError(f"Notifications go only to https:// on port 443. {advice}")
    addresses = _resolve(host, port)
    if not is_allowed and not all(is_outside(ipaddress.ip_address(address)) for address in addresses):
        raise InputError(f"{host} is on a private network, or on this server's own. {advice}")
    return Target(host, port, parts.scheme == "https", addresses)


def _resolve(host: str, port: int) -> list[str]:
    try:
        return [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise UnknownHost(f"The name {host} could not be looked up. Check the address.") from None


def is_outside(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        if address in NAT64:
            return is_outside(ipaddress.IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST or address.sixtofour:
            return False
    near = (*SPECIAL, *_own_networks())
    return address.is_global and not address.is_multicast and not any(address in each for each in near)


def _own_networks() -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    """With IPv6 or a public address, this machine and its neighbours look like any other host."""
    import psutil

    entries = (entry for card in psutil.net_if_addrs().values() for entry in card)
    return [
        ipaddress.ip_network(
            (entry.address.partition("%")[0], int(ipaddress.ip_address(entry.netmask)).bit_count()),
            strict=False,
        )
        for entry in entries
        if entry.family in (socket.AF_INET, socket.AF_INET6) and entry.netmask
    ]
