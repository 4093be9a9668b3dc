"""One time limit for each stage whose work can multiply, such as every value of a test against every file.

It counts the CPU time of the thread, so a busy machine does not bring it nearer.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from reviews.engine import limits
from reviews.engine.change import Snapshot
from reviews.engine.cuts import cuts


class UndecidedError(Exception):
    """A check was given up. The message completes "could not be checked, as ...", and the review shows it."""


class Deadline:
    def __init__(self) -> None:
        self.end = time.thread_time() + limits.STAGE_SECONDS
        self.was_missed = False  # whether any work was left undone; if so, cache no result


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def deadline(stage: str, snapshot: Snapshot) -> Iterator[Deadline]:
    """Sets the deadline for the code in the block. `stage` starts the sentence that reports an overrun."""
    own = Deadline()
    token = _current.set(own)
    try:
        yield own
    finally:
        _current.reset(token)
        if own.was_missed:
            sentence = f"{stage} was stopped after {limits.STAGE_SECONDS} seconds."
            cuts(snapshot).add(sentence)
            overruns(snapshot).add(sentence)


def is_overdue() -> bool:
    """Ask only before work that is skipped if so, since a yes is reported."""
    own = _current.get()
    if own and not own.was_missed:
        own.was_missed = time.thread_time() >= own.end
    return own is not None and own.was_missed


def check_deadline() -> None:
    if is_overdue():
        raise UndecidedError("the time ran out")


def overruns(snapshot: Snapshot) -> set[str]:
    """Those of the snapshot's `cuts` that make a review incomplete."""
    return snapshot.once("overruns", set)
