"""The first process in a sandbox. It starts commands for the host, and ends them all when the host goes.

Everything crosses stdin and stdout as frames, so one program serves bubblewrap, a container and a trusted
run, and the proxy needs no socket shared with the host.
"""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import json
import os
import queue
import resource
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from typing import IO, Any, Callable, Iterator

HEADER = struct.Struct("!cII")  # kind, the number of a command or connection, length
READY, RUN, KILL, OUTPUT, EXIT, CONNECT, DATA, CLOSE, QUIT = (bytes([kind]) for kind in b"YRKOXNDCQ")
CHUNK = 65536
MAX_FRAME_BYTES = 16 * 1024 * 1024
MAX_FILE_BYTES = 8 * 1024**3
PR_SET_CHILD_SUBREAPER = 36


def read_frames(stream: IO[bytes]) -> Iterator[tuple[bytes, int, bytes]]:
    while True:
        header = stream.read(HEADER.size)
        if len(header) < HEADER.size or HEADER.unpack(header)[2] > MAX_FRAME_BYTES:
            return
        kind, number, length = HEADER.unpack(header)
        yield kind, number, stream.read(length)


def in_thread(function: Callable[..., object], *args: object) -> None:
    threading.Thread(target=function, args=args, daemon=True).start()


class Channel:
    """The sending side, and the sockets whose bytes travel over it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.lock = threading.Lock()
        self.connections: dict[int, queue.Queue[bytes]] = {}

    def send(self, kind: bytes, number: int = 0, data: bytes = b"") -> None:
        # A closed stream means that the other side has gone, which its reader notices.
        with self.lock, contextlib.suppress(OSError, ValueError):
            self.stream.write(HEADER.pack(kind, number, len(data)) + data)
            self.stream.flush()

    def carry(self, number: int, connection: socket.socket, backlog: int = 0) -> None:
        self.connections[number] = queue.Queue(backlog)
        in_thread(self._write, number, connection)

    def receive(self, number: int, data: bytes) -> None:
        """No data closes the connection."""
        waiting = self.connections.get(number)
        if waiting:
            waiting.put(data, timeout=30)

    def _write(self, number: int, connection: socket.socket) -> None:
        in_thread(self._read, number, connection)
        for data in iter(self.connections[number].get, b""):
            with contextlib.suppress(OSError):
                connection.sendall(data)
        del self.connections[number]
        with connection, contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def _read(self, number: int, connection: socket.socket) -> None:
        with contextlib.suppress(OSError):
            for data in iter(lambda: connection.recv(CHUNK), b""):
                self.send(DATA, number, data)
        self.send(CLOSE, number)


class Agent:
    def __init__(self) -> None:
        self.channel = Channel(sys.stdout.buffer)
        self.processes: dict[int, subprocess.Popen[bytes]] = {}
        self.exits: dict[int, int] = {}  # a process id, and the pipe that is told its status
        self.starting = threading.Condition()

    def serve(self, settings: dict[str, Any]) -> None:
        if sys.platform == "linux":
            # Orphans become our children, so that not even a daemon gets away.
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        lower_limit(resource.RLIMIT_CORE, 0)
        lower_limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
        if settings["tasks"]:
            lower_limit(resource.RLIMIT_NPROC, settings["tasks"])
        os.environ["LOCALDOST_PYTHON"] = sys.executable
        if settings["proxy"]:
            self.listen()
        in_thread(self.reap)
        self.channel.send(READY)
        for kind, number, data in read_frames(sys.stdin.buffer):
            if kind == RUN:
                self.run(number, **json.loads(data))
            elif kind == KILL:
                self.kill(number, int(data))
            elif kind in (DATA, CLOSE):
                self.channel.receive(number, data)
            else:
                return

    def listen(self) -> None:
        server = socket.socket()
        server.bind(("127.0.0.1", 0))
        server.listen(256)
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"):
            os.environ[name] = address
        os.environ.update(http_proxy=address, https_proxy=address, NODE_USE_ENV_PROXY="1")
        in_thread(self.accept, server)

    def accept(self, server: socket.socket) -> None:
        for number in itertools.count():
            connection = server.accept()[0]
            self.channel.send(CONNECT, number)
            self.channel.carry(number, connection)

    def run(self, number: int, argv: list[str], folder: str, env: dict[str, str], path: list[str]) -> None:
        variables = {**os.environ, **env}
        variables["PATH"] = os.pathsep.join([*path, variables["PATH"]])
        with self.starting:
            try:
                process = subprocess.Popen(
                    argv,
                    cwd=folder,
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                self.channel.send(OUTPUT, number, f"Could not start {argv[0]}: {error}\n".encode())
                self.channel.send(EXIT, number, b"127")
                return
            ended, self.exits[process.pid] = os.pipe()
            self.processes[number] = process
            self.starting.notify()
        assert process.stdout
        in_thread(self.relay, number, process.stdout, ended)

    def relay(self, number: int, output: IO[bytes], ended: int) -> None:
        """A command is over when it exits, even if a child of it keeps the output open."""
        is_open = True
        while is_open and ended not in select.select([output.fileno(), ended], [], [])[0]:
            is_open = self.forward(number, output)
        status = os.read(ended, 16)
        for _ in range(32):  # more than a pipe holds
            if not (select.select([output], [], [], 0)[0] and self.forward(number, output)):
                break
        self.channel.send(EXIT, number, status)
        os.close(ended)
        with output:
            while os.read(output.fileno(), CHUNK):
                pass

    def forward(self, number: int, output: IO[bytes]) -> bool:
        data = os.read(output.fileno(), CHUNK)
        self.channel.send(OUTPUT, number, data)
        return bool(data)

    def reap(self) -> None:
        while True:
            with self.starting:
                self.starting.wait_for(lambda: self.exits)
            pid, status = os.wait()
            with self.starting:
                pipe = self.exits.pop(pid, None)
            if pipe is not None:
                code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
                os.write(pipe, b"%d" % code)
                os.close(pipe)

    def kill(self, number: int, how: int = signal.SIGKILL) -> None:
        if number in self.processes and self.processes[number].pid in self.exits:
            with contextlib.suppress(OSError):
                os.killpg(self.processes[number].pid, how)

    def end_everything(self) -> None:
        for number in self.processes:
            self.kill(number)
        for _ in range(1000):
            children = living_children()
            if not children:
                return
            for pid in children:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.002)


def living_children() -> list[int]:
    children = []
    for pid in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        with contextlib.suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as stat:
            state, parent, *rest = stat.read().rpartition(b")")[2].split()
            # A zombie whose other threads are still ending has not yet handed its children over.
            if int(parent) == os.getpid() and (state != b"Z" or int(rest[15]) > 1):
                children.append(int(pid))
    return children


def lower_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


if __name__ == "__main__":
    agent = Agent()
    try:
        agent.serve(json.loads(sys.argv[1]))
    finally:
        agent.end_everything()
    os._exit(0)
