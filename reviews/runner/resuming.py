"""Runs tests to their end. One that hangs or crashes becomes a failure, and the others still run."""

import math
from collections.abc import Sequence
from dataclasses import replace

from reviews.engine.limits import MAX_HANG_SECONDS, MAX_INTERRUPTIONS
from reviews.runner.attempt import Attempt
from reviews.runner.errors import Interrupted, Stopped
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Case, Target

PARTS = 16  # each split waits out a hang once more, which costs more than many starts of the tool


def run_to_the_end(side: PreparedSuite, targets: Sequence[Target], record: bool = False) -> Attempt:
    return _Pass(side, record).run(targets)


class _Pass:
    def __init__(self, side: PreparedSuite, record: bool) -> None:
        self.side, self.record = side, record
        self.cases: dict[tuple[str, str], Case] = {}
        self.listed: dict[str, None] = {}
        self.interruptions = 0
        self.hang_seconds = 0.0

    def run(self, targets: Sequence[Target]) -> Attempt:
        attempt = self._run(targets)
        return attempt._replace(cases=list(self.cases.values()), listed=tuple(self.listed))

    def _run(self, targets: Sequence[Target]) -> Attempt:
        done = {name for name, case in self.cases.items() if case.result != "not_run"}
        attempt = self.side.run(targets, self.record, done)
        self.cases |= {case.name: case for case in attempt.cases if case.name not in done}
        self.listed |= dict.fromkeys(attempt.listed)
        if not isinstance(cut := attempt.stopped, Interrupted):
            return attempt
        self.side.stop()  # what the dead tests left in the services would trouble the next ones
        self.interruptions += 1
        self.hang_seconds += cut.seconds
        failure = Case("", "", "failed", cut.kind, cut.detail, f"{cut.detail}\n\n{attempt.error}".strip())
        failure = replace(failure, duration_ms=round(cut.seconds * 1000))
        if self.side.framework.PROGRESS == "each test":
            # Tests are announced in the order in which they run.
            if culprit := next((case for case in attempt.cases if case.result == "not_run"), None):
                if culprit.name in done:
                    return attempt
                self.cases[culprit.name] = replace(failure, path=culprit.path, title=culprit.title)
                return self._go_on(self._unfinished(targets, culprit), cut)
            if not attempt.cases:  # it never came to a test file
                return attempt
        if not self.side.can_select(targets):
            return attempt
        if len(targets) > 1:
            return self._search(targets, attempt, cut)
        path = targets[0].path
        if self.side.framework.PROGRESS == "each file":  # these report what they never came to as skipped
            self.cases |= {
                c.name: replace(c, result="not_run") for c in attempt.cases if c.result == "skipped"
            }
        self.cases[path, ""] = replace(failure, path=path)
        return Attempt([])

    def _unfinished(self, targets: Sequence[Target], culprit: Case) -> list[Target]:
        waiting = {case.path for case in self.cases.values() if case.result == "not_run"}
        if not self.side.can_select(targets):
            return list(targets) if waiting or not culprit.title else []
        finished = {path for path, _ in self.cases} - waiting
        return [target for target in targets if target.path not in finished]

    def _search(self, targets: Sequence[Target], whole: Attempt, cut: Interrupted) -> Attempt:
        """For a tool that does not say where it was. If no part stops too, the whole stays stopped."""
        paths, seen = {target.path for target in targets}, self.interruptions
        self.cases = {name: case for name, case in self.cases.items() if case.path not in paths}
        size = math.ceil(len(targets) / PARTS)
        parts = [self._go_on(targets[start : start + size], cut) for start in range(0, len(targets), size)]
        self.cases = {case.name: case for case in whole.cases if case.result != "skipped"} | self.cases
        stopped = next((part for part in parts if part.stopped), None)
        return stopped or (Attempt([]) if self.interruptions > seen else whole)

    def _go_on(self, targets: Sequence[Target], cut: Interrupted) -> Attempt:
        if not targets:
            return Attempt([])
        if self.interruptions >= MAX_INTERRUPTIONS or self.hang_seconds >= MAX_HANG_SECONDS:
            return Attempt([], Stopped(cut.outcome, f"{cut.detail} The remaining tests were not run."))
        self.side.context.say(f"{cut.detail} Going on with the other tests")
        return self._run(targets)
