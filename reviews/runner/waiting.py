"""Waits for a test command, and tells one that is slow from one that hangs."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from reviews.runner.errors import Interrupted, Stopped
from reviews.runner.frameworks.framework import Framework, Request
from reviews.runner.sandbox.session import GRACE_SECONDS, Process, Session

# Database drivers retry for minutes. Tests that do nothing else for this long are not waited out.
STARVED_SECONDS = 15
STARVED_AGAIN_SECONDS = 4  # once a suite is known to lack a server
IDLE_SHARE = 0.1  # of one processor
TOO_LONG = "Give the suite a longer `timeout`, or run only the tests that a change reaches."
STARVED = "only waited for a server that is not running (Connection refused)."


class Patience:
    """Shared by all runs of one suite, on both sides, so that a missing server is waited out once."""

    def __init__(self) -> None:
        self.starved_seconds: float = STARVED_SECONDS


def wait_for_tests(
    session: Session,
    process: Process,
    framework: Framework,
    request: Request,
    shared: Patience,
    on_progress: Callable[[], None],
) -> None:
    """A command that still makes progress at its deadline is slow. One that makes none hangs."""
    limits, own = request.workspace.context.options.limits, request.suite.timeout
    total = own or limits.test_seconds
    is_watched = not own and framework.PROGRESS != "none"
    patience = min(total, limits.quiet_seconds) if is_watched else total
    deadline, mark = time.monotonic() + total, _progress(process, request)

    def has_news() -> bool:
        return process.status is not None or _progress(process, request) != mark

    while not (hang := _silence(session, has_news, patience, is_watched, shared)):
        if process.status is not None:
            on_progress()
            return
        if time.monotonic() > deadline:
            session.close()
            detail = f"{process.label} did not finish within {total:g} seconds. {TOO_LONG}"
            raise Stopped("timed_out", detail)
        mark = _progress(process, request)
        on_progress()
    if framework.PROGRESS == "each test":
        session.send_signal(process, signal.SIGABRT)  # Python then prints where it stands
        session.wait_for(lambda: process.status is not None, GRACE_SECONDS)
    session.close()
    raise hang


def _silence(
    session: Session, has_news: Callable[[], bool], patience: float, is_watched: bool, shared: Patience
) -> Interrupted | None:
    waited = min(1, patience)  # most news comes before it is worth looking at the processes
    if session.wait_for(has_news, waited):
        return None
    while waited < patience:
        before, seconds = session.activity(), min(shared.starved_seconds, patience - waited)
        if session.wait_for(has_news, seconds):
            return None
        after, waited = session.activity(), waited + seconds
        is_idle = after.cpu_seconds - before.cpu_seconds < IDLE_SHARE * seconds
        if is_watched and is_idle and after.refused_connections > before.refused_connections + 1:
            shared.starved_seconds = min(shared.starved_seconds, STARVED_AGAIN_SECONDS)
            return Interrupted("hang", f"The test command {STARVED}", waited)
    return Interrupted("hang", f"The test command made no progress for {patience:g} seconds.", patience)


def _progress(process: Process, request: Request) -> tuple[int, int]:
    """Once a report grows with each test, output does not count: an endless loop may print."""
    with suppress(OSError):
        return os.lstat(request.output).st_size, 0
    with suppress(OSError):
        return os.lstat(request.news).st_size, process.size
    return 0, process.size
