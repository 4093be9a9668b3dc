"""Checks the head out on another core, while the command line is still starting."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from reviews.engine.change import Change
from reviews.repos.checkout import check_out
from reviews.repos.git import GitError
from reviews.repos.ranges import git_of
from reviews.repos.scratch import scratch_folder
from reviews.repos.second_core import has_second_core, on_second_core

CHECKOUT = "checkout"  # its folder in a scratch folder


class EarlyCheckout:
    """A scratch folder with a checkout in it, for one taker."""

    def __init__(self, change: Change, stack: ExitStack) -> None:
        self._commit, self._git, self._maker = change.head.commit, git_of(change), os.getpid()
        self._stack = stack
        self._top = stack.enter_context(scratch_folder(self._git.folder))
        self._result = stack.enter_context(on_second_core(self._make))
        self._is_made: bool | None = None
        stack.callback(self._wait)  # git must be through before its folder is removed

    def take(self, commit: str, cleanup: ExitStack) -> str | None:
        """The scratch folder, which `cleanup` then removes. None if the caller must make its own."""
        if commit != self._commit or self._is_made is not None or not self._wait():
            return None
        cleanup.enter_context(self._stack.pop_all())
        return self._top

    def _wait(self) -> bool:
        if self._is_made is None:
            self._is_made = bool(self._result())
        return self._is_made

    def _make(self) -> dict[str, bytes]:
        """Any trouble is left for an ordinary checkout to meet and explain."""
        if os.getpid() != self._maker:
            with suppress(GitError, OSError):
                os.mkdir(f"{self._top}/{CHECKOUT}", 0o700)
                if not check_out(self._git, self._commit, f"{self._top}/{CHECKOUT}"):
                    return {"made": b""}
        return {}


@contextmanager
def early_checkout(change: Change) -> Iterator[EarlyCheckout | None]:
    """None if the tests will run on a merge, or not at all."""
    with ExitStack() as stack:
        is_of_use = change.paths and change.base.commit == change.base_tip.commit and has_second_core()
        yield EarlyCheckout(change, stack) if is_of_use else None
