"""A push service on loopback. It plays the browser's part too, so it can decrypt what it is sent."""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import http_ece
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(Received(self.path, dict(self.headers), body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass


class PushService(ThreadingHTTPServer):
    def __init__(self, status=201, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.status, self.received = status, []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def subscription(self):
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        p256dh, auth = (base64.urlsafe_b64encode(raw).decode().rstrip("=") for raw in (point, self.auth))
        return {"endpoint": f"{self.url}/send/one-browser", "p256dh": p256dh, "auth": auth}

    @property
    def payloads(self):
        keys = {"private_key": self.key, "auth_secret": self.auth, "version": "aes128gcm"}
        return [json.loads(http_ece.decrypt(request.body, **keys)) for request in self.received]


@pytest.fixture
def push_service(settings):
    """Starts one, and lets notifications go to it."""
    started = []

    def start(status=201, **options):
        started.append(PushService(status, **options))
        settings.LOCALDOST_PUSH_HOSTS = [service.host for service in started]
        return started[-1]

    yield start
    for service in started:
        service.shutdown()
        service.server_close()
