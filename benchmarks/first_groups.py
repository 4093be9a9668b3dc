"""How often a planted fault's failing test is in the first group, and that group's share of the suite."""

import re
import threading
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from localdost.cli._request import Request
from reviews.engine.config.file import load_config
from reviews.engine.options import ReviewOptions
from reviews.engine.schema import TestRun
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
    failed_before = {(case.path, case.title) for case in sound.cases if case.result in ("failed", "flaky")}
    cancel = threading.Event()

    def on_status(sentence: str) -> None:
        failures = re.match(rf"{FIRST_GROUP_THROUGH}\. \D*([\d,]+) tests?(?: failed|$)", sentence)
        if failures and int(failures[1].replace(",", "")) > len(failed_before):
            cancel.set()

    cases = run(repo, False, cancel, on_status).cases
    failing = [
        case
        for case in cases
        if case.result in ("failed", "flaky") and (case.path, case.title) not in failed_before
    ]
    first = sum(seconds.get((case.path, case.title), 0) for case in cases if case.first_group)
    return Outcome(bool(failing), any(case.first_group for case in failing), first / sum(seconds.values()))


def run(repo: Path, keeps_map: bool, cancel=None, on_status=lambda sentence: None) -> TestRun:
    request = Request(repo=str(repo), base="HEAD")
    with request.open_change() as change, open_facts() as facts:
        options = replace(request.run_options(change), keeps_map=keeps_map)
        with TestRunner(change, load_config(change), options, cancel=cancel) as runner:
            if keeps_map:
                return runner.run_everything()
            runner.on_status = on_status
            analysis = analyse(change, facts, ReviewOptions(), on_impact=runner.start)
            return runner.finish(conclude(analysis, ReviewOptions())).run
