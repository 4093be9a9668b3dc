"""Forked processes. They share the parent's loaded code, and never outlive it."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from django.db import connections

from localdost.base.watchdog import Watchdog

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

# The stop signals that this process has had. A fork inherits the handler, and fills its own copy.
stop_requests: list[int] = []


def catch_stop_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, frame: stop_requests.append(received))


class Children:
    """Each leads a process group, so that what it started, such as a git that hangs, ends with it."""

    def __init__(self, start_group: Callable[[], object]) -> None:
        self.running: dict[int, BaseProcess] = {}
        self._start_group, self._watchdog = start_group, Watchdog()

    def start(self, name: str, target: Callable[[], object]) -> None:
        parent = os.getpid()

        def run() -> None:
            self._start_group()
            self._watchdog.close_in_fork()
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            with suppress(OSError):
                Path("/proc/self/comm").write_text(name)  # for `top`, since forks share one command line
            if os.getppid() == parent:  # or it died before its watchdog knew of us
                target()

        connections.close_all()  # no connection survives a fork
        child = multiprocessing.get_context("fork").Process(target=run, name=name)
        child.start()
        assert child.pid
        self.running[child.pid] = child
        self._watchdog.watch(self.running)

    def reap(self) -> list[BaseProcess]:
        """Those that have ended since the last call. What they left running is killed."""
        return [self._kill(pid) for pid, child in list(self.running.items()) if not child.is_alive()]

    def stop(self, keep_waiting: Callable[[], bool]) -> None:
        """Asks first, and kills those that are left once `keep_waiting` is false."""
        while self.running and keep_waiting():
            for child in self.running.values():
                child.terminate()  # each time, since gunicorn misses one that comes while it starts
            time.sleep(0.05)
            self.reap()
        for pid in list(self.running):
            self._kill(pid)
        self._watchdog.close()

    def _kill(self, pid: int) -> BaseProcess:
        child = self.running.pop(pid)
        child.kill()
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(pid, signal.SIGKILL)
        self._watchdog.watch(self.running)
        child.join()
        return child
