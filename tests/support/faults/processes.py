"""Processes that a test started, found by descent and never by name alone."""

import secrets
import socket
import subprocess
import time
from contextlib import suppress

import psutil

PATIENCE_SECONDS = 120


def until(condition, meanwhile=lambda: None):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for line {condition.__code__.co_firstlineno}"
        meanwhile()
        time.sleep(0.05)
    return value


def free_port():
    """Below those that the system hands out, so that it stays free while its server is down."""
    while True:
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", 20_000 + secrets.randbelow(9999))) as probe,
        ):
            return probe.getsockname()[1]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def arguments(process):
    with suppress(psutil.Error):
        return process.cmdline()
    return []


def family(process):
    """It, and all that descend from it."""
    with suppress(psutil.NoSuchProcess):
        return [each for each in (process, *process.children(recursive=True)) if is_alive(each)]
    return []


def children_named(process, name):
    found = []
    for each in family(process):
        with suppress(psutil.NoSuchProcess):
            if (each.ppid(), each.name()) == (process.pid, name):
                found.append(each)
    return found


def kill_alone(process):
    """SIGKILL for this one only. All that it started must then end by itself."""
    doomed = family(process)
    process.kill()
    until(lambda: not any(map(is_alive, doomed)))


def kill_family(process):
    """As a power cut would."""
    doomed = family(process)
    for each in doomed:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    until(lambda: not any(map(is_alive, doomed)))


class Program:
    """One that can be killed and started again. Its output goes to `log`."""

    def __init__(self, command, log, is_ready, **options):
        self.command, self.log, self.is_ready, self.options = list(map(str, command)), log, is_ready, options
        self.process, self._forgotten = None, 0

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def start(self):
        if self.is_running:
            return
        with self.log.open("a") as log:
            start = log.tell()
            self.process = psutil.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        until(lambda: not self.is_running or self.is_ready(self._output_from(start)))
        assert self.is_running, self.output

    @property
    def output(self):
        return self._output_from(self._forgotten)

    def forget_output(self):
        self._forgotten = self.log.stat().st_size

    def _output_from(self, start):
        return self.log.read_bytes()[start:].decode(errors="replace")

    def kill(self):
        if self.is_running:
            kill_family(self.process)
            self.process.wait()
