"""Runs the web server and the queues as child processes, and stops them together."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

import click

STOP_SECONDS = 10  # a review that is cut short is queued again by the sweeper
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def supervise(queues: Sequence[str], listener: socket.socket | None = None, greeting: str = "") -> None:
    """Returns when a signal asks it to. Fails when a child ends by itself."""
    from django.db import connections

    connections.close_all()
    requests: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, frame: requests.append(received))

    children: dict[str, subprocess.Popen[bytes]] = {}
    try:
        if listener:
            children["web server"] = _start("web", str(listener.fileno()), keep=[listener.fileno()])
            listener.close()
        for name in queues:
            children[f"{name} queue"] = _start("queue", name)
        click.echo(greeting)
        while not requests:
            for name, child in children.items():
                if child.poll() is not None and not requests:
                    raise click.ClickException(f"The {name} ended with status {child.returncode}.")
            time.sleep(0.2)
    finally:
        _stop(list(children.values()), requests)


def _start(*args: str, keep: Sequence[int] = ()) -> "subprocess.Popen[bytes]":
    # -P, so that no module in the current folder, which may be a reviewed repository, is imported.
    command = [sys.executable, "-P", "-m", "localdost.server.child", *args]
    return subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=keep, start_new_session=True)


def _stop(children: "list[subprocess.Popen[bytes]]", requests: list[int]) -> None:
    """Asks first. After STOP_SECONDS, or a second Ctrl-C, it ends whatever is left."""
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while len(requests) < 2 and time.monotonic() < deadline and any(c.poll() is None for c in children):
        time.sleep(0.05)
    for child in children:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
