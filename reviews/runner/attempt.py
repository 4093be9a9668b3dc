"""Runs a test command once, and decides from its report and its exit status what became of it."""

import re
import signal
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from reviews.engine.test_results import has_title
from reviews.runner.errors import DiskFull, Interrupted, Stopped
from reviews.runner.frameworks.framework import Framework, Request
from reviews.runner.frameworks.line_report import Tail
from reviews.runner.output import both_ends
from reviews.runner.results import Case, Report, ReportError, Target
from reviews.runner.sandbox.session import Process, Session
from reviews.runner.services import NOT_FOUND
from reviews.runner.waiting import Patience, wait_for_tests
from reviews.runner.workspace import Workspace

ERROR_LENGTH = 4000
KILLED_BY_SIGNAL = range(129, 160)
# How Node, Jest and Vitest say that a process died, as opposed to a tool that refused its settings.
NODE_CRASH = re.compile(r"(?m)process\.exit called|^Node\.js v\d|exited unexpectedly|Channel closed")
PYTHON_DUMP = "Fatal Python error"


class Attempt(NamedTuple):
    cases: list[Case]  # not yet masked
    stopped: Stopped | None = None  # why the run as a whole did not succeed; cases may exist even so
    error: str = ""  # the tool's own words on that, never to be published
    listed: tuple[str, ...] = ()  # see Report


def await_attempt(
    session: Session,
    process: Process,
    framework: Framework,
    request: Request,
    patience: Patience,
    on_news: Callable[[list[Case]], None] | None = None,
) -> Attempt:
    """At each sign of progress, `on_news` gets what `Tail.news` gives."""
    stopped, tail = None, Tail(request, request.output if framework.PROGRESS == "each test" else request.news)

    def look() -> None:
        if on_news:
            on_news(tail.news())

    try:
        wait_for_tests(session, process, framework, request, patience, look)
    except Stopped as error:
        stopped = error
    printed = str(process.output)
    try:
        report, unreadable = framework.read_report(replace(request, printed=printed)), ""
    except ReportError as error:
        report, unreadable = Report([]), str(error)
    if isinstance(stopped, DiskFull):  # what failed then says nothing about the change
        report = Report([case for case in report.cases if case.result != "failed"])
    stopped = stopped or _fault(
        process.status or 0, printed, framework, report, unreadable, request.workspace
    )
    cases = _asked_for(report.cases, request.targets, request.suite.framework == "vitest")
    if not stopped:
        return Attempt(cases, listed=report.listed)
    words = request.workspace.context.mask("\n\n".join(report.errors) or _last_words(printed))
    return Attempt(cases, stopped, both_ends(words, ERROR_LENGTH), report.listed)


def _fault(
    status: int, printed: str, framework: Framework, report: Report, unreadable: str, workspace: Workspace
) -> Stopped | None:
    results = {case.result for case in report.cases}
    ended = f"The test command ended with status {status}"
    if status == NOT_FOUND and not results:
        what = "The test command was not found"
        said, error = workspace.diagnose(printed, "Declare it as a dependency, or give the suite a `setup`.")
        return Stopped("could_not_run", what + said, error=error, what=what)
    is_explained = (
        not status or "failed" in results or (status in framework.NO_TESTS and results <= {"skipped"})
    )
    is_sound = is_explained and not (unreadable or report.errors)
    left_tests = framework.PROGRESS == "each test" and "not_run" in results
    # Mocha's status is its number of failures.
    if status in KILLED_BY_SIGNAL and (left_tests or "failed" not in results):
        return Interrupted("crash", f"The test command crashed ({signal.strsignal(status - 128)}).")
    if left_tests or (not is_sound and NODE_CRASH.search(printed)):
        crash = Interrupted("crash", f"{ended} in the middle of its tests.")
        if not results:
            said, crash.error = workspace.diagnose(printed)
            crash.detail = f"{ended} before any test had a result{said}"
        return crash
    if is_sound:
        return None
    why = f"and its report is of no use: {unreadable}" if unreadable else "for an error outside any test"
    said, error = workspace.diagnose("\n".join(report.errors) or printed)
    what = f"{ended}, {why}"
    # With no test's result, the error says more than the state of the report.
    start = "The test command failed" if said.startswith(":") and status and not results else what
    return Stopped("could_not_run", start + said, in_own_code=True, error=error, what=what)


def _last_words(printed: str) -> str:
    """Python's dump has the innermost call first, and the test tool's many frames after it."""
    if PYTHON_DUMP not in printed:
        return printed[-ERROR_LENGTH:]
    lines = printed[printed.rindex(PYTHON_DUMP) :].splitlines()
    return "\n".join(line for line in lines if not re.search(r"/(?:_pytest|pluggy|unittest)/", line))


def _asked_for(cases: list[Case], targets: Sequence[Target], runs_look_alikes: bool) -> list[Case]:
    """Tools list the tests that a title filtered out as skipped, and Vitest runs files with like names."""
    titles = {target.path: target.titles for target in targets}

    def is_named(case: Case) -> bool:
        wanted = titles.get(case.path)
        if wanted is None:
            return False
        return not (wanted and case.title) or any(has_title(case.title, title) for title in wanted)

    return [
        case
        for case in cases
        if not targets or (case.result != "skipped" and not runs_look_alikes) or is_named(case)
    ]
