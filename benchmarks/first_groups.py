"""How often a planted fault's failing test is in the first group, and that group's share of the suite."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from localdost.cli._request import Request
from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.options import ReviewOptions
from reviews.engine.schema import TITLE_JOIN, TestCase, TestRun
from reviews.pipeline.review import analyse, conclude
from reviews.pipeline.run_tests import TestRunner
from reviews.repos.facts_cache import open_facts
from reviews.runner.results import Case
from reviews.runner.sandbox.plan import Limits

HANG_SECONDS = 30
FAILING = "» Failing: "


class Outcome(NamedTuple):
    is_caught: bool  # by any test
    is_first: bool
    share: float  # of the time that the tests took on the sound code


def record(repo: Path) -> TestRun:
    with _runner(repo, keeps_map=True) as (runner, _):
        return runner.run_everything()


def failing_in(sound: TestRun) -> list[TestCase]:
    return [case for case in sound.cases if case.result not in ("passed", "skipped")]


def outcome(repo: Path, sound: TestRun) -> Outcome:
    """Of the working tree's fault. The run ends at its first new failure, or with the whole suite."""
    known = set(map(str, failing_in(sound)))
    cancel, failures = threading.Event(), []

    def log(line: str) -> None:
        if line.startswith(FAILING) and line.removeprefix(FAILING) not in known:
            path, _, title = line.removeprefix(FAILING).partition(TITLE_JOIN)
            failures.append(Case(path, title, "failed"))
            cancel.set()

    with (
        _runner(repo, False, lambda stage: nullcontext(log), cancel) as (runner, change),
        open_facts() as facts,
    ):
        analysis = analyse(change, facts, ReviewOptions(), on_impact=runner.start)
        runner.finish(conclude(analysis, ReviewOptions()))
        (results,) = (each.results for each in runner._runners.values())
    first = sum(case.duration_ms or 0 for case in sound.cases if results.is_first(case))
    share = first / sum(case.duration_ms or 0 for case in sound.cases)
    return Outcome(bool(failures), any(map(results.is_first, failures)), share)


@contextmanager
def _runner(repo: Path, keeps_map: bool, *watchers) -> Iterator[tuple[TestRunner, Change]]:
    request = Request(repo=str(repo), base="HEAD")
    with request.open_change() as change:
        limits = Limits(quiet_seconds=HANG_SECONDS)
        options = replace(request.run_options(change), keeps_map=keeps_map, limits=limits)
        with TestRunner(change, load_config(change), options, *watchers) as runner:
            yield runner, change
