"""The browser's only way out: a proxy that passes GET requests to the app's own ports, and nothing else.

Playwright's request interception would miss redirects, workers and what a closing page sends.
"""

import asyncio
from contextlib import closing, suppress
from urllib.parse import urlsplit

READ_ONLY = ("GET", "HEAD", "OPTIONS")
HOP_HEADERS = (b"connection:", b"proxy-connection:")
CHUNK = 65536


class Gate:
    def __init__(self, ports: list[int], is_shut: bool = False) -> None:
        self.ports = ports
        self.is_shut = is_shut  # no app runs
        self.is_signing_in = False

    def is_app(self, url: str) -> bool:
        parts = urlsplit(url)
        return parts.hostname in ("localhost", "127.0.0.1") and (parts.port or 80) in self.ports

    def passes(self, method: str, url: str) -> bool:
        return not self.is_shut and self.is_app(url) and (method in READ_ONLY or self.is_signing_in)

    async def open(self) -> list[str]:
        """Returns the arguments that make Chromium use it, for loopback too."""
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return [
            f"--proxy-server=http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}",
            "--proxy-bypass-list=<-loopback>",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        ]

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # The browser sees a closed connection, and reports the request as failed.
        ended = (OSError, EOFError, ValueError, asyncio.LimitOverrunError, asyncio.CancelledError)
        with closing(writer), suppress(*ended):
            head = await reader.readuntil(b"\r\n\r\n")
            method, url, _ = head.decode("latin-1").split(" ", 2)
            is_socket = method == "CONNECT"  # how a WebSocket starts; development servers need theirs
            if is_socket:
                url = f"//{url}"
                if not self.passes("GET", url):
                    return
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                if await reader.readexactly(4) != b"GET ":
                    return
                head = b"GET "
            elif self.passes(method, url):
                head = _for_the_app(method, url, head)
            else:
                return
            answer, request = await asyncio.open_connection("localhost", urlsplit(url).port or 80)
            with closing(request):
                request.write(head)
                # After a GET nothing more is passed on, so no other request can follow on its connection.
                upward = _copy(reader, request) if is_socket or method not in READ_ONLY else reader.read(1)
                tasks = [asyncio.ensure_future(way) for way in (upward, _copy(answer, writer))]
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in tasks:
                    if not task.cancel():
                        task.exception()


def _for_the_app(method: str, url: str, head: bytes) -> bytes:
    start = f"{method} /{url.split('/', 3)[3]} HTTP/1.1".encode("latin-1")
    headers = [line for line in head.split(b"\r\n")[1:] if line and not line.lower().startswith(HOP_HEADERS)]
    return b"\r\n".join([start, *headers, b"Connection: close", b"", b""])


async def _copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    while data := await source.read(CHUNK):
        sink.write(data)
        await sink.drain()
