import http.server
import threading

import pytest

from tests.support.containers import no_container_engine  # noqa: F401


@pytest.fixture(autouse=True)
def _no_active_environment(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


@pytest.fixture
def bwrap(program):
    return program("bwrap")


@pytest.fixture
def start_server():
    """Starts HTTP servers on loopback. Each has `.address`, `.url`, and `.seen`, the paths asked for."""
    servers = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.seen.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"hello" * 100_000)

        def log_message(self, *args):
            pass

    def start():
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.seen, server.address = [], f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.address}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
