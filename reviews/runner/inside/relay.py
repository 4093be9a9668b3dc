"""Offers a server's Unix socket on a loopback port, once it is up, so that any password can be accepted.

MySQL without its accounts listens on no port. Redis takes any password only for a user that is named.
"""

import re
import socket
import sys
import threading
import time
from contextlib import suppress

CHUNK = 65536
REDIS_AUTH = re.compile(rb"(?i)\*2\r\n\$4\r\nAUTH\r\n|\*3\r\n\$4\r\nAUTH\r\n\$\d+\r\n.*\r\n")
AS_DEFAULT_USER = b"*3\r\n$4\r\nAUTH\r\n$7\r\ndefault\r\n"


def connect(path: str) -> socket.socket:
    server = socket.socket(socket.AF_UNIX)
    server.connect(path)
    return server


def copy(source: socket.socket, target: socket.socket, signs_in: bool = False) -> None:
    with suppress(OSError):
        data = source.recv(CHUNK)
        auth = REDIS_AUTH.match(data) if signs_in else None
        if auth:
            data = AS_DEFAULT_USER + data[auth.end() :]
        while data:
            target.sendall(data)
            data = source.recv(CHUNK)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def serve(client: socket.socket, path: str, is_redis: bool) -> None:
    with suppress(OSError), client, connect(path) as server:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        requests = threading.Thread(target=copy, args=(client, server, is_redis))
        requests.start()
        copy(server, client)
        requests.join()


def main(name: str, port: str, path: str) -> None:
    while True:
        with suppress(OSError), connect(path) as trial:
            if name == "redis" or trial.recv(1):  # MySQL greets only when it is ready
                break
        time.sleep(0.02)
    listener = socket.create_server(("127.0.0.1", int(port)), backlog=512)
    while True:
        threading.Thread(target=serve, args=(listener.accept()[0], path, name == "redis")).start()


if __name__ == "__main__":
    main(*sys.argv[1:])
