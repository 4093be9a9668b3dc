"""What the backends that post a list of chat messages share."""

import ipaddress
from urllib.parse import urlsplit

from reviews.engine.errors import InputError
from reviews.engine.passes.model import Request

PROBE_SECONDS = 3


def chat_messages(request: Request) -> list[dict[str, str]]:
    turns = ({"role": role, "content": text} for role, text in request.turns)
    return [{"role": "system", "content": request.system}, *turns]


def host_of(url: str, variable: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise InputError(f"{variable} is not a URL. Write it as http://HOST:PORT, with any path after it.")


def is_own_hardware(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal", ".lan"))
