"""Runs the web server and the queues as child processes, revives one that ends, and stops them together."""

import logging
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence

import click

from localdost.base.lifeline import Lifeline
from localdost.base.queue import clusters_of

logger = logging.getLogger(__name__)

STOP_SECONDS = 10  # a job that takes longer is handed back
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
MAX_STARTS_A_MINUTE = 5


class Child:
    def __init__(self, name: str, *args: str, keep: Sequence[int] = ()) -> None:
        self.name, self.args, self.keep = name, args, keep
        self.starts: list[float] = []
        self._start()

    def _start(self) -> None:
        # -P, so that no module in the current folder, which may be a reviewed repository, is imported.
        command = [sys.executable, "-P", "-m", "localdost.server.child", *self.args]
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, pass_fds=self.keep, start_new_session=True
        )
        self.lifeline = Lifeline(self.process.pid)
        self.starts.append(time.monotonic())

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def revive(self) -> None:
        ending = f"The {self.name} ended with status {self.process.returncode}"
        self.starts = [moment for moment in self.starts if moment > time.monotonic() - 60]
        if len(self.starts) >= MAX_STARTS_A_MINUTE:
            raise click.ClickException(f"{ending}, {len(self.starts)} times in a minute. Its log is above.")
        logger.error("%s, and is started again.", ending)
        self.kill()
        self._start()

    def kill(self) -> None:
        self.lifeline.cut()
        self.process.kill()
        self.process.wait()


def supervise(queues: Sequence[str], listener: socket.socket | None = None, greeting: str = "") -> None:
    """Returns when a signal asks it to. Fails when a child keeps ending."""
    from django.db import connections

    connections.close_all()
    requests: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, frame: requests.append(received))

    children: list[Child] = []
    try:
        if listener:
            children.append(Child("web server", "web", str(listener.fileno()), keep=[listener.fileno()]))
        children.extend(Child(f"{name} queue", "queue", name) for name in clusters_of(queues))
        click.echo(greeting)
        while not requests:
            for child in children:
                if not child.is_running and not requests:
                    child.revive()
            time.sleep(0.2)
    finally:
        if listener:
            listener.close()
        _stop(children, requests)
    if queues:
        _tidy_up()


def _stop(children: list[Child], requests: list[int]) -> None:
    """Asks first. After STOP_SECONDS, or a second Ctrl-C, it ends whatever is left."""
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while len(requests) < 2 and time.monotonic() < deadline and any(child.is_running for child in children):
        time.sleep(0.05)
    for child in children:
        child.kill()


def _tidy_up() -> None:
    from django.db import Error as DatabaseError

    from reviews.features.tests.leftovers import remove_leftovers
    from reviews.jobs.handback import hand_back

    try:
        hand_back()
        remove_leftovers()
    except (DatabaseError, OSError) as error:
        logger.warning("Any job that was cut short waits for the sweep: %s", error)
