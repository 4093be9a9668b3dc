import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_about = ContextVar("about", default="")


@contextmanager
def logs_about_run(run_id: int) -> Iterator[None]:
    """Whatever this thread logs meanwhile, a library's lines included, names the run."""
    earlier = _about.set(f" run={run_id}")
    try:
        yield
    finally:
        _about.reset(earlier)


class RedactingFormatter(logging.Formatter):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s%(about)s: %(message)s")
        self.redact = redact

    def format(self, record: logging.LogRecord) -> str:
        record.about = _about.get()
        return self.redact(super().format(record))
