"""What a test tool's module provides. Adding one is a module here, and a line in `registry.py`."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from reviews.engine.config.suites import Suite
from reviews.engine.limits import MAX_REPORT_BYTES
from reviews.engine.schema import TITLE_JOIN
from reviews.runner.context import Capturing, Tracing
from reviews.runner.files import read_within
from reviews.runner.results import Report, ReportError, Target, refuse_if_huge
from reviews.runner.workspace import Workspace

# What a tool tells while it runs. "each test": its report grows, and it can leave out the tests that are
# done. "each file": it prints. "none": it may be silent for long.
Progress = Literal["each test", "each file", "none"]


@dataclass(frozen=True)
class Request:
    suite: Suite
    workspace: Workspace
    targets: Sequence[Target]  # none for the whole suite; see `PreparedSuite._groups`
    output: str  # a path, not yet taken, for the report; longer names that start with it are free too
    record: bool = False  # spend time on screenshots, traces and video
    done: Collection[tuple[str, str]] = ()  # the paths and titles of tests to leave out
    discovers: bool = False  # the tool finds its tests as usual, and the targets only narrow them
    precedes_whole: bool = False  # the whole suite runs after any chosen targets
    is_early: bool = False  # the targets are not chosen yet
    left_out: Collection[str] = ()  # files that another suite runs
    tracing: Tracing | None = None  # what to record of the code that the tests execute
    capturing: Capturing | None = None  # whether to keep what the tests see of the app
    printed: str = ""  # the tool's output, once it has run

    @property
    def is_chosen(self) -> bool:
        """Whether the targets were picked from the suite, likeliest failure first."""
        return any(target.because for target in self.targets)

    @property
    def news(self) -> str:
        """Where a tool that reports only at its end tells of failures meanwhile."""
        return f"{self.output}-news"

    @property
    def traces(self) -> str:
        return f"{self.output}-traces"

    @property
    def captures(self) -> str:
        return f"{self.output}-captures"

    def absolute(self, path: str) -> str:
        return os.path.join(self.workspace.root, path)

    def from_folder(self, path: str) -> str:
        return os.path.relpath(self.absolute(path), self.absolute(self.suite.folder))

    def in_repository(self, absolute: str) -> str:
        return os.path.relpath(self.absolute(absolute), self.workspace.root)

    def read_output(self) -> bytes:
        with suppress(OSError):
            refuse_if_huge(os.lstat(self.output).st_size)
        data = read_within(self.workspace.scratch, self.output, MAX_REPORT_BYTES)
        if data is None:
            raise ReportError("none was written")
        refuse_if_huge(len(data), data.count(b",") + data.count(b"\n"))
        return data

    def title_pattern(self) -> str:
        """A JavaScript regex. Tools differ in what they put between a test's groups."""
        titles = (title for target in self.targets for title in target.titles)
        return "|".join(" (?:> )?".join(map(escape_regex, title.split(TITLE_JOIN))) for title in titles)


class Invocation(NamedTuple):
    command: str  # a shell line, to which the arguments are appended
    arguments: Sequence[str] = ()
    env: Mapping[str, str] = {}


class Framework(Protocol):
    """A module. NO_TESTS holds the exit statuses with which the tool says that it found no test."""

    NO_TESTS: tuple[int, ...]
    PROGRESS: Progress

    def invocation(self, request: Request) -> Invocation: ...

    def read_report(self, request: Request) -> Report: ...


@runtime_checkable
class IsolatesFiles(Protocol):
    """A tool that runs each file apart from the others, so that a suite may run in parts."""

    def listing(self, request: Request) -> Invocation:
        """Lists the suite's files, and runs none."""

    def read_listing(self, request: Request) -> list[str]:
        """Their absolute paths. Raises ReportError."""


def escape_regex(text: str) -> str:
    return re.sub(r"[.*+?^${}()|[\]\\]", r"\\\g<0>", text)
