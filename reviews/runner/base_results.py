"""What one suite's tests do on the base. That is kept for each base commit, since many changes share one."""

import json
import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ValidationError

from localdost.base.paths import home
from reviews.engine.limits import MAX_KEPT_BASES
from reviews.runner.aside import Aside
from reviews.runner.attempt import Attempt
from reviews.runner.causes import fingerprint
from reviews.runner.checkouts import WHOLE_SUITE, Checkouts, run_in
from reviews.runner.dependencies.cache import cache_key
from reviews.runner.errors import DiskFull, Stopped
from reviews.runner.results import Case, Target

FOLDER = "base-results"  # under LOCALDOST_HOME
MAX_OUTCOMES = 5  # of one test; a message with a random value gives a new one each time


class Record(BaseModel, defer_build=True):
    """By the base's own paths. It holds fingerprints and no message, so no secret either."""

    outcomes: dict[str, dict[str, list[str]]] = {}  # by file and title
    finished: set[str] = set()  # the files that ran to their end; "" for the whole suite
    stop: str = ""  # why none ran at the last try


class BaseResults:
    """Takes and gives the head's paths. What is kept can excuse a failure; only a new run can blame one."""

    def __init__(self, checkouts: Checkouts) -> None:
        self.checkouts, self.context = checkouts, checkouts.context
        self.problem = ""  # why the last run stopped
        self._started: tuple[list[Target], Aside[tuple[list[Target], Attempt]]] | None = None
        renamed = [changed for changed in self.context.change.paths if changed.status == "renamed"]
        self._old = {changed.path: changed.old_path for changed in renamed}
        self._new = {changed.old_path: changed.path for changed in renamed}

    def is_new(self, path: str) -> bool:
        change = self.context.change
        return path in change.head.files and self.old_path(path) not in change.base.files

    def old_path(self, path: str) -> str:
        return self._old.get(path, path)

    def start(self, targets: Sequence[Target]) -> None:
        """Begins now what `run` is about to be asked for."""
        if not self._started and (old := self._as_on_base(targets)):
            self._started = old, Aside(lambda: self._run(old))

    def stop(self) -> None:
        started, self._started = self._started, None
        if started:
            started[1].cancel()

    def run(self, targets: Sequence[Target]) -> Attempt:
        old = self._as_on_base(targets)
        if not old or self.checkouts.is_one_commit:
            return Attempt([])
        if self._started and self._started[0] == old:
            aside, self._started = self._started[1], None
            ran, attempt = self.checkouts.wait_for(aside)
        else:
            self.stop()
            ran, attempt = self._run(old)
        self._keep(ran, attempt)
        self.problem = attempt.stopped.detail if attempt.stopped else self.problem
        return attempt._replace(cases=[replace(c, path=self._new.get(c.path, c.path)) for c in attempt.cases])

    def always_ends_like(self, case: Case) -> bool:
        return self._outcomes(case) == [fingerprint(replace(case, path=self.old_path(case.path)))]

    def has_run(self, targets: Sequence[Target]) -> bool:
        wanted = {self.old_path(target.path) for target in targets if not self.is_new(target.path)}
        return "" in self._record.finished or wanted <= self._record.finished

    def has_failed(self, case: Case) -> bool:
        return any(outcome not in ("passed", "skipped", "not_run") for outcome in self._outcomes(case))

    def stops_like(self, stopped: Stopped, targets: Sequence[Target]) -> bool:
        if self.checkouts.is_one_commit:
            return True
        if not self._record.stop and not self._record.outcomes:
            self.run(targets)
        return self._record.stop == stopped.what

    def passing(self, targets: Sequence[Target]) -> list[tuple[str, str]] | None:
        """The paths and titles of these files' tests that pass. None if the base could not tell."""
        wanted = {self.old_path(target.path) for target in targets}
        unknown = [] if "" in self._record.finished else sorted(wanted - self._record.finished)
        if unknown and self.run([WHOLE_SUITE] if "" in unknown else [*map(Target, unknown)]).stopped:
            return None
        return [
            (self._new.get(path, path), title)
            for path, tests in self._record.outcomes.items()
            if path in wanted or "" in wanted
            for title, outcomes in tests.items()
            if outcomes == ["passed"]
        ]

    def _as_on_base(self, targets: Sequence[Target]) -> list[Target]:
        return [t._replace(path=self.old_path(t.path)) for t in targets if not self.is_new(t.path)]

    def _run(self, targets: list[Target]) -> tuple[list[Target], Attempt]:
        self.checkouts.say("running", targets, "on the base")
        self.checkouts.log.add("--- on the base ---")
        with self.checkouts.new("base") as side:
            attempt = run_in(side, targets)
        self.checkouts.log.add("--- end of the base's run ---")
        return targets if side.can_select(targets) else [WHOLE_SUITE], attempt

    def _outcomes(self, case: Case) -> list[str]:
        return self._record.outcomes.get(self.old_path(case.path), {}).get(case.title, [])

    @cached_property
    def _file(self) -> Path:
        context, options = self.context, self.context.options
        settings = sorted(options.variables.items()), options.network, options.allowed_hosts, options.sandbox
        suite = self.checkouts.base_suite.model_dump_json()
        key = cache_key(context.git.folder, context.change.base.commit, suite, settings, options.limits)
        return Path(home(FOLDER, f"{key}.json"))

    @cached_property
    def _record(self) -> Record:
        try:
            return Record.model_validate(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, ValidationError):
            return Record()

    def _keep(self, targets: Iterable[Target], attempt: Attempt) -> None:
        if isinstance(attempt.stopped, DiskFull):
            return
        record = self._record
        record.stop = attempt.stopped.what if attempt.stopped and not attempt.cases else ""
        for case in attempt.cases:
            if case.result != "not_run" or not attempt.stopped:
                seen = record.outcomes.setdefault(case.path, {}).setdefault(case.title, [])
                if len(seen) < MAX_OUTCOMES and (outcome := fingerprint(case)) not in seen:
                    seen.append(outcome)
        if not attempt.stopped:
            record.finished |= {target.path for target in targets if not target.titles}
        with suppress(OSError):  # they are only run again
            self._save(record)

    def _save(self, record: Record) -> None:
        folder = self._file.parent
        folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            json.dump(record.model_dump() | {"finished": sorted(record.finished)}, draft)
        os.replace(draft.name, self._file)
        for oldest in sorted(folder.iterdir(), key=os.path.getmtime)[:-MAX_KEPT_BASES]:
            oldest.unlink()
