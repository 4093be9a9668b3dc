"""Progress on stderr. Work that ends quickly prints nothing."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from reviews.engine.redact import redact
from reviews.engine.wording import clip
from reviews.pipeline.progress import Log, Progress
from reviews.render.text import one_line

QUIET_SECONDS = 1.0
FAILING = "» Failing: "  # never held back
WIDEST = 300  # a tool may print thousands of characters on one line


class _Reporter:
    def __init__(self) -> None:
        self.speaking = False
        self.latest = "reading the repository"

    def speak_up(self) -> None:
        if not self.speaking:
            self.speaking = True
            self.say(self.latest)

    def say(self, line: str) -> None:
        self.latest = line
        self.speaking |= FAILING in line
        if self.speaking:
            click.secho(clip(one_line(redact(line)), WIDEST), err=True, dim=True)

    @contextmanager
    def stage(self, name: str) -> Iterator[Log]:
        self.say(f"{name}…")
        yield lambda line: self.say(f"{name}: {line}") if line.strip() else None


@contextmanager
def stderr_progress() -> Iterator[Progress]:
    reporter = _Reporter()
    timer = threading.Timer(QUIET_SECONDS, reporter.speak_up)
    timer.start()
    try:
        yield reporter.stage
    finally:
        timer.cancel()
