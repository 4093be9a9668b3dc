"""Serves a repository over HTTP on loopback, to the one who knows its credentials."""

import base64
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        sent = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        self.server.heard.add(sent)
        if sent != self.server.credentials:
            return self.send_error(self.server.refusal)
        self.server.repo.git("update-server-info")
        return super().do_GET()

    def log_message(self, *args):
        pass


@pytest.fixture
def git_server():
    with ExitStack() as stack:

        def start(repo, credentials="", refusal=403):
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=repo.path))
            server.repo, server.credentials, server.refusal, server.heard = repo, credentials, refusal, set()
            server.host = f"127.0.0.1:{server.server_port}"
            server.url = f"http://{server.host}/.git"
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server

        yield start
