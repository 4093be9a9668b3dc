"""An HTTP proxy that lets install and build steps reach the allowed hosts and nothing else."""

import base64
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from io import BufferedReader
from itertools import islice, takewhile
from typing import IO, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

from reviews.runner.inside.agent import CHUNK, in_thread

CONNECT_SECONDS = 30
MAX_HEADER_LINES = 200
MAX_REFUSALS_KEPT = 20
# A server might read a looser line as a second Host, and so as another site at the same address.
HEADER = re.compile(rb"[\w!#$%&'*+.^`|~-]+:[^\r\n]*\r?\n")
DROPPED_HEADERS = (b"proxy-", b"connection:", b"keep-alive:", b"host:")


class Asked(NamedTuple):
    host: str
    port: int
    head: bytes  # what to send on; nothing for a tunnel

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_request(stream: IO[bytes]) -> Asked:
    """Raises ValueError for what is not HTTP."""
    method, target, version = stream.readline(CHUNK).decode("ascii").split()
    lines = islice(iter(lambda: stream.readline(CHUNK), b""), MAX_HEADER_LINES + 1)
    headers = list(takewhile(bytes.strip, lines))
    if len(headers) > MAX_HEADER_LINES or not all(map(HEADER.fullmatch, headers)):
        raise ValueError("too many headers, or a malformed one")
    if method == "CONNECT":
        url = urlsplit(f"//{target}")
        return Asked(url.hostname or "", url.port or 443, b"")
    url = urlsplit(target)
    return Asked(url.hostname or "", url.port or 80, _forwarded(method, url, version, headers))


class Proxy:
    def __init__(self, hosts: Iterable[str]) -> None:
        """A host given without a port is allowed on 80 and 443."""
        self.hosts = {host.strip().lower() for host in hosts}
        self.refused: list[str] = []

    def allows(self, asked: Asked) -> bool:
        return asked.address in self.hosts or (asked.host in self.hosts and asked.port in (80, 443))

    def serve(self, client: socket.socket) -> None:
        # Either end may hang up or send nonsense at any time; the tool that asked reports that itself.
        with client, client.makefile("rb") as request, suppress(OSError, ValueError):
            asked = read_request(request)
            if not self.allows(asked):
                self._refuse(client, asked.host if asked.port in (80, 443) else asked.address)
                return
            try:
                server = _connect(asked.host, asked.port, asked.address)
            except OSError:
                client.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                return
            with server:
                if not asked.head:
                    client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
                else:
                    server.sendall(asked.head)
                in_thread(_copy, request, server)
                with server.makefile("rb") as reply:
                    _copy(reply, client)

    def _refuse(self, client: socket.socket, name: str) -> None:
        if name not in self.refused and len(self.refused) < MAX_REFUSALS_KEPT:
            self.refused.append(name)
        client.sendall(b"HTTP/1.1 403 Host not allowed\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")


def _forwarded(method: str, url: SplitResult, version: str, headers: list[bytes]) -> bytes:
    path = (url.path or "/") + (f"?{url.query}" if url.query else "")
    start = f"{method} {path} {version}\r\nHost: {url.netloc.rpartition('@')[2]}\r\nConnection: close\r\n"
    kept = (line for line in headers if not line.lower().startswith(DROPPED_HEADERS))
    return start.encode() + b"".join(kept) + b"\r\n"


def _connect(host: str, port: int, address: str) -> socket.socket:
    """Through the machine's own proxy, if it has one."""
    from urllib.request import getproxies, proxy_bypass  # slow to import, and tests need no proxy

    setting = getproxies().get("https")
    if not setting or proxy_bypass(host):
        server = socket.create_connection((host, port), CONNECT_SECONDS)
    else:
        upstream = urlsplit(setting if "//" in setting else f"//{setting}")
        server = socket.create_connection((upstream.hostname, upstream.port or 80), CONNECT_SECONDS)
        login = base64.b64encode(unquote(f"{upstream.username}:{upstream.password or ''}").encode()).decode()
        authorization = f"Proxy-Authorization: Basic {login}\r\n" if upstream.username else ""
        server.sendall(f"CONNECT {address} HTTP/1.1\r\nHost: {address}\r\n{authorization}\r\n".encode())
        with server.makefile("rb", buffering=0) as reply:
            answer = list(takewhile(bytes.strip, reply))
        if b"".join(answer).split()[1:2] != [b"200"]:
            server.close()
            raise ConnectionRefusedError(address)
    server.settimeout(None)
    return server


def _copy(source: BufferedReader, destination: socket.socket) -> None:
    with suppress(OSError, ValueError):
        while data := source.read1(CHUNK):
            destination.sendall(data)
    with suppress(OSError):
        destination.shutdown(socket.SHUT_RDWR)
