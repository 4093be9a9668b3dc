"""Where the web server listens, and under which names it answers."""

import errno
import ipaddress
import os
import socket
from urllib.parse import urlsplit

from reviews.engine.errors import InputError

USUAL_PORTS = range(8000, 8020)


def listen(host: str, port: int | None) -> socket.socket:
    """With no port, the first free one from 8000."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(
                    f"Cannot listen on {host}: {error.strerror}. Check --host and --port."
                ) from None
    raise InputError(f"Port {candidate} is in use. Stop what uses it, or choose another with --port.")


def publish_address(listener: socket.socket) -> list[str]:
    """Tells the settings, here and in each child, through the environment. Returns URLs for other devices."""
    address, port = listener.getsockname()[:2]
    names, own = [address], []
    if ipaddress.ip_address(address).is_unspecified:
        import psutil

        cards = psutil.net_if_addrs().values()
        own = [entry.address for card in cards for entry in card if entry.family == listener.family]
        names = ["localhost", socket.gethostname(), f"{socket.gethostname()}.local", *own]
    hosts = [_host(name) for name in names]
    reachable = [] if os.environ.get("LOCALDOST_URL") else list(filter(_is_on_a_network, own))
    given = os.environ.get("LOCALDOST_ALLOWED_HOSTS", "")
    os.environ["LOCALDOST_ALLOWED_HOSTS"] = ",".join(filter(None, [given, *hosts]))
    url = os.environ["LOCALDOST_URL"] = os.environ.get("LOCALDOST_URL") or f"http://{hosts[0]}:{port}"
    if not url.startswith(("http://", "https://")) or urlsplit(url).path.strip("/"):
        raise InputError(
            "LOCALDOST_URL must be a scheme and a host with no path, such as https://qa.example.com."
        )
    return [f"http://{_host(name)}:{port}/" for name in reachable]


def _host(name: str) -> str:
    return f"[{name}]" if ":" in name else name


def _is_on_a_network(name: str) -> bool:
    address = ipaddress.ip_address(name)
    return not (address.is_loopback or address.is_link_local)
