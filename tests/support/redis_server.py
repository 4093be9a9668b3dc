"""A real Redis that listens on loopback and keeps nothing on disk."""

import shutil
import socket
import subprocess
import time

import pytest


class RedisServer:
    def __init__(self):
        self.program = shutil.which("redis-server") or pytest.skip("redis-server is not installed")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        """Empty, on the same port each time."""
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        raise RuntimeError(f"Redis ended with status {self.process.returncode}.")

    def kill(self):
        self.process.kill()
        self.process.wait()
