"""What every suite of one test run shares."""

import threading
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Literal, NamedTuple

from reviews.engine.change import Change
from reviews.repos.early_checkout import EarlyCheckout
from reviews.repos.git import Git
from reviews.runner.aside import current_aside
from reviews.runner.dependencies.registries import Registries, machine_registries
from reviews.runner.errors import Cancelled
from reviews.runner.masking import Masker
from reviews.runner.options import RunOptions
from reviews.runner.sandbox.choose import choose_sandbox
from reviews.runner.sandbox.plan import Sandbox
from reviews.runner.toolchain import Wanted

Side = Literal["head", "base"]


class Tracing(NamedTuple):
    changed: Collection[str] = ()  # the files whose lines must be exact
    everything: bool = False  # every other file of the commit too, to the function at least


class Capturing(NamedTuple):
    now: int  # in seconds since 1970: where the clock stands, on both sides
    tries_routes: bool = True  # also those that no test visits


class RunContext:
    def __init__(
        self,
        change: Change,
        git: Git,
        options: RunOptions,
        log: Callable[[str], None] = lambda line: None,
        cancel: threading.Event | None = None,
    ) -> None:
        self.change = change
        self.cited = change.head  # whose line numbers a reader sees, if `change` is a merge
        self.git = git
        self.options = options
        self._log = log
        self.clean_up: Callable[[Callable[[], None]], object] = lambda work: work()  # may defer it
        self.early_checkout: EarlyCheckout | None = None
        self.cancel_signals = [cancel] if cancel else []
        self.mask = Masker(options.variables.values())
        self.tracing: Tracing | None = None  # what the head's runs record
        self.notes: list[str] = []
        self.newer_python: dict[str, Wanted | None] = {}  # by suite: what an install turned out to need
        self.left_out_packages: dict[str, str] = {}  # those that would not install, each with the cause

    @property
    def log(self) -> Callable[[str], None]:
        return aside.progress.add if (aside := current_aside()) else self._log

    @log.setter
    def log(self, log: Callable[[str], None]) -> None:
        self._log = log

    @property
    def keeps_runs_apart(self) -> bool:
        """Whether two sandboxes may be open at once: with one network, they would want the same ports."""
        return self.sandbox_name != "none" and not self.options.network

    @cached_property
    def sandbox(self) -> Sandbox:
        """Raises Stopped when there is none."""
        return choose_sandbox(self.options.sandbox, private=[self.git.folder])

    @property
    def sandbox_name(self) -> str:
        """Of the sandbox that was used, if any was."""
        return self.sandbox.name if "sandbox" in vars(self) else "none"

    @cached_property
    def registries(self) -> Registries:
        return machine_registries(self.change.base_tip)

    def scope_of(self, side: Side) -> str:
        if side == "base":
            return f"base {self.options.base_scope or self.change.base.commit}"
        return f"head {self.options.head_scope or self.change.head.commit}"

    def say(self, status: str) -> None:
        self.log(f"» {self.mask(status)}")

    def note(self, sentence: str) -> None:
        if sentence and sentence not in self.notes:
            self.notes.append(sentence)

    def check_cancelled(self) -> None:
        aside = current_aside()
        if any(signal.is_set() for signal in self.cancel_signals) or (aside and aside.is_cancelled):
            raise Cancelled
