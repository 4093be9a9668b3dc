"""Forked processes. They share the parent's loaded code, and never outlive it."""

import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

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
        self.running: dict[int, str] = {}  # the name of each, by process id
        self._start_group, self._watchdog = start_group, Watchdog()

    def start(self, name: str, target: Callable[[], object]) -> None:
        """Raises OSError when the system has no memory or no process to spare."""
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
        if not (pid := os.fork()):  # multiprocessing leaks four descriptors with each fork that fails
            _run_and_exit(run)
        self.running[pid] = name
        self._watchdog.watch(self.running)

    def reap(self) -> list[tuple[str, int]]:
        """The name and status of each that has ended since the last call. What it left running is killed."""
        ended = []
        for pid in list(self.running):
            found, status = os.waitpid(pid, os.WNOHANG)
            if found:
                ended.append((self.running[pid], os.waitstatus_to_exitcode(status)))
                self._kill_group(pid)
        return ended

    def stop(self, request: signal.Signals, keep_waiting: Callable[[], bool]) -> None:
        """Asks with a signal first, and kills those that are left once `keep_waiting` is false."""
        while self.running and keep_waiting():
            for pid in self.running:
                os.kill(pid, request)  # each time, since gunicorn misses one that comes while it starts
            time.sleep(0.05)
            self.reap()
        for pid in list(self.running):
            os.kill(pid, signal.SIGKILL)  # it may not lead a group yet
            self._kill_group(pid)
            os.waitpid(pid, 0)
        self._watchdog.close()

    def _kill_group(self, pid: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(pid, signal.SIGKILL)
        del self.running[pid]
        self._watchdog.watch(self.running)


def _run_and_exit(run: Callable[[], object]) -> NoReturn:
    """A fork must not return into its parent's code, nor run its parent's exit handlers."""
    status = 1
    try:
        run()
        status = 0
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except Exception:  # noqa: BLE001 - printed, and the status tells the parent
        traceback.print_exc()
    finally:
        with suppress(OSError, ValueError):
            sys.stderr.flush()
        os._exit(status)
