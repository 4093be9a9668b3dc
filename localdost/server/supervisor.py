"""Forks the web server and the dispatcher, restarts one that ends, and stops them together."""

import gc
import logging
import os
import signal
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module

import click

from localdost.server.children import Children, catch_stop_signals, stop_requests

logger = logging.getLogger(__name__)

STOP_SECONDS = 10  # a job that takes longer is queued again
MAX_STARTS_A_MINUTE = 5
# Otherwise each new worker would import these again.
WORKER_MODULES = (
    "github",
    "reviews.tasks",
    "reviews.features.github.analysis",
    "reviews.features.github.maintenance",
    "reviews.features.notifications.digest",
    "reviews.features.reviewing.working",
)


def supervise(queues: Sequence[str], listener: socket.socket | None = None, greeting: str = "") -> None:
    """Returns when a signal asks it to. Fails when a child keeps ending."""
    catch_stop_signals()
    roles = _load_roles(queues, listener)
    children = Children(os.setsid)
    try:
        click.echo(greeting)
        keep_running(children, roles)
    finally:
        if listener:
            listener.close()
        deadline = time.monotonic() + STOP_SECONDS
        children.stop(signal.SIGTERM, lambda: len(stop_requests) < 2 and time.monotonic() < deadline)
    if queues:
        _tidy_up()


def _load_roles(queues: Sequence[str], listener: socket.socket | None) -> dict[str, Callable[[], object]]:
    """Imports their code before the forks, so that all share one copy."""
    roles: dict[str, Callable[[], object]] = {}
    import_module("django_q.tasks")  # the first webhook would wait for it
    if listener:
        from localdost.server.web import WebServer

        import_module("localdost.urls")
        # A second process costs 50 MB, and helps only where no worker needs the other cores.
        roles["web server"] = WebServer(listener.fileno(), processes=1 if queues else 2).run
    if queues:
        for module in WORKER_MODULES:
            import_module(module)
        roles["dispatcher"] = partial(_dispatch, queues, listener)
    gc.freeze()  # a collection in a fork would write to every page, and so copy it
    return roles


def _dispatch(queues: Sequence[str], listener: socket.socket | None) -> None:
    from localdost.server.dispatcher import dispatch

    if listener:
        listener.close()
    dispatch(queues)


def keep_running(children: Children, roles: Mapping[str, Callable[[], object]]) -> None:
    starts = {name: [time.monotonic()] for name in roles}
    for name, role in roles.items():
        children.start(name, role)
    while not stop_requests:
        for name, status in children.reap():
            ending = f"The {name} ended with status {status}"
            recent = [moment for moment in starts[name] if moment > time.monotonic() - 60]
            if len(recent) >= MAX_STARTS_A_MINUTE:
                raise click.ClickException(f"{ending}, {len(recent)} times in a minute. Its log is above.")
            logger.error("%s, and is started again.", ending)
            starts[name] = [*recent, time.monotonic()]
            children.start(name, roles[name])
        time.sleep(0.2)


def _tidy_up() -> None:
    from django.db import Error as DatabaseError

    from reviews.features.tests.leftovers import remove_leftovers
    from reviews.jobs.shutdown import requeue_interrupted

    try:
        requeue_interrupted()
        remove_leftovers()
    except (DatabaseError, OSError) as error:
        logger.warning("Any job that was cut short waits for the sweep: %s", error)
