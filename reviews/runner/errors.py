from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from reviews.engine.schema import SuiteOutcome


class Stopped(Exception):
    """A suite could go no further. `detail` is safe to publish, and `error` is not."""

    def __init__(
        self,
        outcome: SuiteOutcome,
        detail: str,
        *,
        in_own_code: bool = False,
        error: str = "",
        what: str = "",
    ) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = detail
        self.in_own_code = in_own_code  # a build or prepare step failed, which a change can cause
        self.error = error  # the error's own words, if `detail` leaves them out
        self.what = what or detail  # without any output, so that two runs can be compared
        self.step = ""  # the command, or the service's name, that it came from


@contextmanager
def in_step(step: str) -> Iterator[None]:
    try:
        yield
    except Stopped as stopped:
        stopped.step = step
        raise


class Interrupted(Stopped):
    """A command hung or crashed, or passed a limit that only runaway code reaches."""

    def __init__(self, kind: Literal["hang", "crash"], detail: str, seconds: float = 0) -> None:
        super().__init__("timed_out" if kind == "hang" else "could_not_run", detail, in_own_code=True)
        self.kind = kind
        self.seconds = seconds  # for which a hang was waited out


class DiskFull(Stopped):
    """Never the change's fault, even if its code was what met it."""

    def __init__(self, folder: str) -> None:
        detail = f"The disk at {folder} is full. Free some space and run it again."
        super().__init__("could_not_run", detail)


class Cancelled(Exception):
    pass
