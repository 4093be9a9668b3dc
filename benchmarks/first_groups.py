"""How often a planted fault's failing test is in the first group, and that group's share of the suite."""

import threading
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from localdost.cli._request import Request
from reviews.engine.config.file import load_config
from reviews.engine.options import ReviewOptions
from reviews.engine.schema import TestRun
from reviews.pipeline.progress import Progress, silent
from reviews.pipeline.review import analyse, conclude
from reviews.pipeline.run_tests import TestRunner
from reviews.repos.facts_cache import open_facts
from reviews.runner.status import FIRST_GROUP_THROUGH


class Outcome(NamedTuple):
    is_caught: bool  # by any test
    is_first: bool
    share: float  # of the time that the tests took on the sound code


def outcome(repo: Path, sound: TestRun) -> Outcome:
    """Of the working tree's fault. The rest of the suite runs only if the first group shows no failure."""
    seconds = {(case.path, case.title): case.duration_ms or 0 for case in sound.cases}
    known = {str(case) for case in sound.cases if case.result in ("failed", "flaky")}
    cancel, told = threading.Event(), set()

    def log(line: str) -> None:
        if line.startswith("» Failing: "):
            told.add(line.partition(": ")[2])
        elif FIRST_GROUP_THROUGH in line and told - known:
            cancel.set()

    cases = run(repo, False, cancel, lambda stage: nullcontext(log)).cases
    failing = [case for case in cases if case.result in ("failed", "flaky") and str(case) not in known]
    first = sum(seconds.get((case.path, case.title), 0) for case in cases if case.first_group)
    return Outcome(bool(failing), any(case.first_group for case in failing), first / sum(seconds.values()))


def run(
    repo: Path, keeps_map: bool, cancel: threading.Event | None = None, progress: Progress = silent
) -> TestRun:
    request = Request(repo=str(repo), base="HEAD")
    with request.open_change() as change, open_facts() as facts:
        options = replace(request.run_options(change), keeps_map=keeps_map)
        with TestRunner(change, load_config(change), options, progress, cancel) as runner:
            if keeps_map:
                return runner.run_everything()
            analysis = analyse(change, facts, ReviewOptions(), on_impact=runner.start)
            return runner.finish(conclude(analysis, ReviewOptions())).run
