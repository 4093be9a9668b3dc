"""Finds out whose doing each failure is, by running the same tests on the base and again on the head."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from reviews.engine.schema import Cause, Doubt
from reviews.runner.attempt import Attempt
from reviews.runner.base_results import BaseResults
from reviews.runner.causes import FileOnBase, find_cause, is_same_failure
from reviews.runner.checkouts import Checkouts, run_in
from reviews.runner.errors import Stopped
from reviews.runner.results import Case, Target
from reviews.runner.workspace import Workspace

# A test that is unsteady on the base too may well pass there once.
MORE_BASE_RUNS = 3
MORE_BASE_SECONDS = 60


class Finding(NamedTuple):
    """The case is `not_run` if it can run on neither side, with cause `preexisting` if for one reason."""

    case: Case
    cause: Cause | None = None
    doubt: Doubt | None = None
    workspace: Workspace | None = None  # where its attachments are


class Examination(ExitStack):
    """Of one attempt, which ran in `workspace`. The findings' other workspaces last until it is closed."""

    def __init__(
        self,
        checkouts: Checkouts,
        base: BaseResults,
        is_known_flaky: Callable[[Case], bool],
        workspace: Workspace | None,
    ) -> None:
        super().__init__()
        self.checkouts, self.base, self._first_workspace = checkouts, base, workspace
        self.is_known_flaky = is_known_flaky
        self.stopped: Stopped | None = None
        self._changed = {changed.path for changed in checkouts.context.change.paths}
        self._on_base = Attempt([])
        self._retried: dict[tuple[str, str], Case] = {}
        self._retry_stop: Stopped | None = None
        self._passing_files: set[str] = set()
        self._workspace: Workspace | None = None

    def findings(self, targets: Sequence[Target], first: Attempt, problems: list[Case]) -> list[Finding]:
        """`problems` are those of the attempt's cases that failed, were flaky, or were never started."""
        try:
            found = self._findings(targets, first, problems)
            return [each._replace(workspace=each.workspace or self._first_workspace) for each in found]
        finally:
            self.base.stop()

    def _findings(self, targets: Sequence[Target], first: Attempt, problems: list[Case]) -> Iterator[Finding]:
        if self.checkouts.is_one_commit:  # there is no change to blame
            yield from (
                Finding(case) if case.result == "flaky" else self._as_on_base(case) for case in problems
            )
            return
        # A test that fails alone on the base may pass there after the tests that it needs.
        is_comparable = self.checkouts.isolates_files or self.base.has_run(targets)
        selection, unexplained = list(targets), self._unexplained(problems) if is_comparable else problems
        for selection in self._selections(targets, first, unexplained) if unexplained else ():
            self._on_base = self.base.run(selection)
            unexplained = self._unexplained(unexplained)
            failures = [case for case in unexplained if case.result == "failed"]
            if failures:
                self._retry(selection)
            if all(self.is_known_flaky(case) for case in failures if self._has_recovered(case)):
                break

        names, ran = (
            {case.name for case in unexplained},
            {c.name: c for c in first.cases if c.result != "not_run"},
        )
        yield from (self._as_on_base(case) for case in problems if case.name not in names)
        late = [case for name, case in self._retried.items() if name not in ran]
        yield from (Finding(case) for case in late if case.result not in ("failed", "flaky"))
        unsteady = [
            *(case for case in (*unexplained, *late) if case.result == "flaky" or self._has_recovered(case)),
            *(
                case
                for name, case in self._retried.items()
                if case.result in ("failed", "flaky") and name in ran and ran[name].result == "passed"
            ),
        ]
        by_path = groupby(sorted(self._on_base.cases, key=attrgetter("path")), attrgetter("path"))
        on_base = {path: FileOnBase(cases) for path, cases in by_path}
        for case in (*unexplained, *late):
            if case.result == "failed" and not self._has_recovered(case):
                yield self._blame(case, on_base.get(case.path, FileOnBase()))
        yield from self._ask_if_unsteady(unsteady, selection)

    def _unexplained(self, cases: list[Case]) -> list[Case]:
        return [case for case in cases if case.result == "flaky" or not self.base.always_ends_like(case)]

    def _selections(self, targets: Sequence[Target], first: Attempt, cases: list[Case]) -> list[list[Target]]:
        """A failure may need the tests before it, so it takes the same selection to clear one.

        Where files run apart, the failing ones go first: if they fail again, that settles it.
        """
        paths, given = {case.path for case in cases}, {target.path: target for target in targets}
        own_files = [given.get(path, Target(path)) for path in sorted(paths)]
        if paths == given.keys() or not paths <= self.checkouts.context.change.head.files.keys():
            return [list(targets)]
        if first.stopped:  # it would only run out of time again
            return [own_files]
        return [own_files, list(targets)] if self.checkouts.isolates_files else [list(targets)]

    def _retry(self, selection: list[Target]) -> None:
        self.checkouts.say("retrying", selection, "in a fresh checkout")
        side = self.enter_context(self.checkouts.new("head"))
        retry = run_in(side, selection, record=True)
        self._retried = {case.name: case for case in retry.cases}
        self._retry_stop = retry.stopped
        self._passing_files = {case.path for case in retry.cases if case.result == "passed"}
        self._workspace = side.installed() if retry.cases else None
        if retry.stopped and not retry.stopped.in_own_code:
            self.stopped = retry.stopped

    def _has_recovered(self, case: Case) -> bool:
        if case.result != "failed" or not self._retried:
            return False
        if retried := self._retried.get(case.name):
            return retried.result in ("passed", "flaky")
        # A file, a class or the whole run has a result of its own only when it fails.
        is_of_a_group = case.failure == "setup" or (case.was_interrupted and not case.title)
        is_file = case.path in self.checkouts.context.change.head.files
        return is_of_a_group and (case.path in self._passing_files if is_file else not self._retry_stop)

    def _as_on_base(self, case: Case) -> Finding:
        never_started = case.failure == "setup" or case.was_interrupted
        return Finding(replace(case, result="not_run") if never_started else case, "preexisting")

    def _blame(self, case: Case, theirs: FileOnBase) -> Finding:
        retried = self._retried.get(case.name)
        on_base = None if self.base.is_new(case.path) else theirs
        found = find_cause(
            case, retried, on_base, bool(self._on_base.stopped), case.path not in self._changed
        )
        workspace = self._workspace if retried and retried.attachments else None
        case = replace(case, attachments=retried.attachments) if retried and workspace else case
        if found == "could_not_run":
            twin = theirs.by_title.get(case.title)
            is_alike = twin and twin.result == "failed" and is_same_failure(case, retried, twin)
            return Finding(
                replace(case, result="not_run"), "preexisting" if is_alike else None, None, workspace
            )
        if found == "fails_differently":
            return Finding(case, "preexisting", found, workspace)
        return Finding(case, found, None, workspace)

    def _ask_if_unsteady(self, cases: list[Case], selection: list[Target]) -> Iterator[Finding]:
        def is_excused(case: Case) -> bool:
            return self.is_known_flaky(case) or self.base.has_failed(case)

        deadline = time.monotonic() + MORE_BASE_SECONDS
        seconds = sum(case.duration_ms or 0 for case in self._on_base.cases) / 1000
        for _ in range(MORE_BASE_RUNS):
            is_open = any(not is_excused(case) and not self.base.is_new(case.path) for case in cases)
            if not is_open or self._on_base.stopped or time.monotonic() + seconds > deadline:
                break
            self._on_base = self.base.run(selection)
        for case in cases:
            workspace = self._workspace if case is self._retried.get(case.name) else None
            yield Finding(
                replace(case, result="flaky"), None, None if is_excused(case) else "unsteady", workspace
            )
