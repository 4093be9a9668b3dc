"""One running sandbox. Commands in it share its files and its loopback, and all end with it."""

import json
import queue
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING, Self

from reviews.engine.limits import MB
from reviews.runner.errors import Interrupted, Stopped
from reviews.runner.inside import agent
from reviews.runner.output import Transcript
from reviews.runner.sandbox.disk import DiskWatch
from reviews.runner.sandbox.plan import TASKS_PER_PROCESS, Plan, Sandbox
from reviews.runner.sandbox.proxy import Proxy

if TYPE_CHECKING:
    from reviews.runner.sandbox.usage import Activity

POLL_SECONDS = 0.1
USAGE_CHECK_SECONDS = 1
GRACE_SECONDS = 5
MAX_CONNECTIONS = 256
MAX_LINE_BYTES = MB


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    folder: str
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    path: Sequence[str] = ()  # goes before the sandbox's own PATH


@dataclass(frozen=True)
class Observer:
    """How a session reaches whoever started it. Both are called on the thread that waits."""

    log: Callable[[str], None]
    check_cancelled: Callable[[], None]
    mask: Callable[[str], str]


class Process:
    def __init__(self, number: int, label: str) -> None:
        self.number = number
        self.label = label  # starts a sentence: "The build step"
        self.status: int | None = None
        self.output = Transcript()
        self.size = self.lines = 0
        self.unfinished_line = b""


class Session:
    def __init__(self, sandbox: Sandbox, plan: Plan, observer: Observer) -> None:
        self.sandbox = sandbox
        self.limits = plan.limits
        self.observer = observer
        self.proxy = Proxy(plan.hosts) if plan.hosts is not None and sandbox.isolates else None
        self.is_open = True
        self._launch = sandbox.launch(plan)
        layers = (f"{overlay.layer}/upper" for overlay in plan.overlays)
        self._disk = DiskWatch([plan.home, *plan.writable, *layers], plan.limits.disk_bytes)
        self._processes = [Process(0, "The sandbox")]
        self._events: queue.Queue[tuple[bytes, int, bytes]] = queue.Queue(16)
        self._is_ready = False
        self._checked_at = time.monotonic()
        # bubblewrap ends with the thread that started it, so that thread must last as long as the session.
        # Sending from there also keeps a sandbox that has stopped reading from blocking our caller.
        self._keeper = ThreadPoolExecutor(1)
        self._child = self._keeper.submit(self._spawn).result()
        assert self._child.stdin
        self._channel = agent.Channel(self._child.stdin)
        agent.in_thread(self._read, self._child.stdout)
        agent.in_thread(self._read_errors, self._child.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, command: Command, label: str) -> Process:
        """Starts a command in the background. Its output is logged while any other one is waited for."""
        self.wait_until(lambda: self._is_ready, self.limits.install_seconds, "Starting the sandbox")
        process = Process(len(self._processes), label)
        self._processes.append(process)
        request = {"argv": [*command.argv], "env": dict(command.env), "path": [*command.path]}
        data = json.dumps(request | {"folder": command.folder}).encode()
        self._keeper.submit(self._channel.send, agent.RUN, process.number, data)
        return process

    def run(self, command: Command, label: str, seconds: float) -> Process:
        process = self.start(command, label)
        self.wait_until(lambda: process.status is not None, seconds, label)
        return process

    def send_signal(self, process: Process, number: int) -> None:
        self._keeper.submit(self._channel.send, agent.KILL, process.number, b"%d" % number)

    def activity(self) -> "Activity":
        from reviews.runner.sandbox.usage import activity_of, family_of

        return activity_of(family_of(self._child.pid))

    def wait_until(self, is_done: Callable[[], bool], seconds: float, label: str) -> None:
        """Any way out but success ends the whole session: that is what reaches every descendant."""
        if not self.wait_for(is_done, seconds):
            self._abandon()
            raise Stopped("timed_out", f"{label} did not finish within {seconds:g} seconds.")

    def wait_for(self, is_done: Callable[[], bool], seconds: float) -> bool:
        """False when the time is up, which leaves the session open."""
        if not self.is_open:
            raise Stopped("could_not_run", "The sandbox has ended.")
        deadline = time.monotonic() + seconds
        try:
            while not is_done():
                self.observer.check_cancelled()
                if time.monotonic() > deadline:
                    return False
                self._check_usage()
                with suppress(queue.Empty):
                    self._handle(*self._events.get(timeout=POLL_SECONDS))
        except Stopped:
            self._abandon()
            raise
        except BaseException:
            self.close()
            raise
        return True

    def _abandon(self) -> None:
        self.close()
        for process in self._processes:
            self._take_output(process, b"", is_last=True)

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self._keeper.submit(self._channel.send, agent.QUIT)
        try:
            self._child.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            from reviews.runner.sandbox.usage import kill_family

            kill_family(self._child.pid)
            self._child.wait()
        if self._launch.cleanup and self._child.returncode:
            subprocess.run(self._launch.cleanup, capture_output=True, env=self._launch.env)
        self._keeper.shutdown()
        with suppress(OSError):
            self._channel.stream.close()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        # Outside a namespace of its own, this limit would count all of the user's other processes too.
        tasks = self.limits.processes * TASKS_PER_PROCESS if self.sandbox.name == "bubblewrap" else 0
        argv = [*self._launch.argv, json.dumps({"proxy": bool(self.proxy), "tasks": tasks})]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, env=self._launch.env, cwd="/", start_new_session=True
        )

    def _read(self, stream: IO[bytes]) -> None:
        """The change's code can take the agent over, so nothing that it sends is trusted."""
        with stream, suppress(queue.Full):
            for kind, number, data in agent.read_frames(stream):
                if kind == agent.CONNECT:
                    self._connect(number)
                elif kind in (agent.DATA, agent.CLOSE):
                    self._channel.receive(number, data)
                else:
                    self._post(kind, number, data)
        self._post(agent.QUIT, 0, b"")
        for number in list(self._channel.connections):
            with suppress(queue.Full):
                self._channel.receive(number, b"")

    def _read_errors(self, stream: IO[bytes]) -> None:
        with stream:
            for line in iter(lambda: stream.readline(agent.CHUNK), b""):
                self._post(agent.OUTPUT, 0, line)

    def _post(self, kind: bytes, number: int, data: bytes) -> None:
        while self.is_open:
            with suppress(queue.Full):
                return self._events.put((kind, number, data), timeout=POLL_SECONDS)
        return None

    def _connect(self, number: int) -> None:
        connections = self._channel.connections
        if self.proxy and number not in connections and len(connections) < MAX_CONNECTIONS:
            ours, proxys = socket.socketpair()
            self._channel.carry(number, ours, backlog=8)
            agent.in_thread(self.proxy.serve, proxys)
        else:
            self._channel.send(agent.CLOSE, number)

    def _handle(self, kind: bytes, number: int, data: bytes) -> None:
        process = self._processes[number if number < len(self._processes) else 0]
        if kind == agent.READY:
            self._is_ready = True
        elif kind == agent.OUTPUT:
            process.size += len(data)
            process.lines += data.count(b"\n")
            self._take_output(process, data)
            is_long = process.size > self.limits.output_bytes
            if is_long or process.lines > self.limits.output_lines:
                limit = (
                    f"{self.limits.output_bytes / MB:g} MB"
                    if is_long
                    else f"{self.limits.output_lines:,} lines"
                )
                raise Interrupted("crash", f"{process.label} printed more than {limit} and was stopped.")
        elif kind == agent.EXIT:
            self._take_output(process, b"", is_last=True)
            process.status = int(data) if data.isdigit() and len(data) < 4 else 255
            if process.status:
                self._disk.require_room(str(process.output))
        else:
            with suppress(queue.Empty):  # its last words come by another pipe
                self._take_output(process, self._events.get(timeout=POLL_SECONDS)[2])
            advice = "" if self.sandbox.uses_host_tools else " The image must exist and hold python3."
            event = "ended unexpectedly." if self._is_ready else f"did not start.{advice}"
            raise Stopped("could_not_run", f"The sandbox {event}")

    def _take_output(self, process: Process, data: bytes, is_last: bool = False) -> None:
        """Whole lines only, so that a secret is never cut in two before it is masked."""
        lines, line_end, rest = data.rpartition(b"\n")
        if is_last or line_end:
            lines, process.unfinished_line = process.unfinished_line + lines, b""
            if lines or line_end:
                for line in self.observer.mask(lines.decode(errors="replace")).split("\n"):
                    process.output.add(line)
                    self.observer.log(line)
        process.unfinished_line += rest[: MAX_LINE_BYTES - len(process.unfinished_line)]

    def _check_usage(self) -> None:
        if time.monotonic() - self._checked_at < USAGE_CHECK_SECONDS:
            return
        self._checked_at = time.monotonic()
        self._disk.check()
        if self.sandbox.uses_host_tools:
            from reviews.runner.sandbox.usage import check_limits, family_of  # psutil is slow to import

            check_limits(family_of(self._child.pid), self.limits)
