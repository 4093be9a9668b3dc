"""What `localdost review` starts before it imports the engine, which takes as long as a checkout."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from localdost.cli._progress import stderr_progress
from reviews.engine.change import Change
from reviews.pipeline.progress import Progress
from reviews.repos.ranges import open_change

if TYPE_CHECKING:
    from reviews.repos.early_checkout import EarlyCheckout


class Opened(NamedTuple):
    progress: Progress
    change: Change | None = None
    checkout: "EarlyCheckout | None" = None


@contextmanager
def opening(repo: str | None, base: str | None, head: str | None, checks_out: bool) -> Iterator[Opened]:
    """With no `repo`, the change is a pull request, which is opened later."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every package
    with ExitStack() as stack:
        progress = stack.enter_context(stderr_progress())
        change = stack.enter_context(open_change(repo, base, head)) if repo is not None else None
        if change and checks_out:
            from reviews.repos.early_checkout import early_checkout

            yield Opened(progress, change, stack.enter_context(early_checkout(change)))
        else:
            yield Opened(progress, change)
