"""What the processes of a sandbox use, as seen from outside."""

import os
from contextlib import suppress
from typing import NamedTuple

import psutil

from reviews.engine.limits import MB
from reviews.runner.errors import Interrupted
from reviews.runner.options import Limits


class Activity(NamedTuple):
    cpu_seconds: float
    refused_connections: int  # counted only where the sandbox has a network of its own


def family_of(pid: int) -> list[psutil.Process]:
    try:
        parent = psutil.Process(pid)
        return [*parent.children(recursive=True), parent]
    except psutil.Error:
        return []


def kill_family(pid: int) -> None:
    for process in family_of(pid):
        with suppress(psutil.Error):
            process.kill()


def check_limits(family: list[psutil.Process], limits: Limits) -> None:
    if len(family) > limits.processes:
        raise Interrupted("crash", f"It started over {limits.processes} processes and was stopped.")
    limit = limits.memory_bytes
    # Resident size is quick to read but counts shared pages many times, so it is only the first check.
    if sum(map(_resident, family)) > limit and sum(map(_proportional, family)) > limit:
        raise Interrupted("crash", f"It used over {limit // MB:,} MB of memory and was stopped.")


def activity_of(family: list[psutil.Process]) -> Activity:
    seconds, refused = 0.0, 0
    for process in family:
        with suppress(psutil.Error, OSError):  # it has ended, or this is not Linux
            seconds += sum(process.cpu_times()[:4])
            if os.readlink(f"/proc/{process.pid}/ns/net") != os.readlink("/proc/self/ns/net"):
                with open(f"/proc/{process.pid}/net/snmp") as counters:
                    names, values = (line.split() for line in counters if line.startswith("Tcp:"))
                refused = int(values[names.index("AttemptFails")])
    return Activity(seconds, refused)


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def _proportional(process: psutil.Process) -> int:
    try:
        return int(process.memory_full_info().pss)
    except (psutil.Error, AttributeError):
        return _resident(process)
