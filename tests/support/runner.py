"""Runs a test repository's tests through the real pipeline step."""

from contextlib import contextmanager
from pathlib import Path

import psutil

from reviews.engine.config.file import load_config
from reviews.engine.options import ReviewOptions
from reviews.engine.verdict import assess
from reviews.pipeline.review import analyse, conclude
from reviews.pipeline.run_tests import RunOptions, Target, TestRunner

PROJECTS = Path(__file__).parents[1] / "runner" / "projects"
CONFIG = ".localdost/review.yml"


def _runner(change, on_line=lambda line: None, cancel=None, **options):
    @contextmanager
    def progress(stage):
        yield on_line

    options = RunOptions(**{"sandbox": "bubblewrap"} | options)
    return TestRunner(change, load_config(change), options, progress, cancel)


def reviewed(change, facts, amend=None, **options):
    """The assessed review that `review --run-tests` gives. `amend` stands for what a model would add."""
    analysis = analyse(change, facts, ReviewOptions())
    with _runner(change, **options) as runner:
        runner.start(analysis)
        review = conclude(analysis, ReviewOptions()).model_copy(update=amend)
        return assess(review, [runner.finish(review)])


def run_tests(change, *targets, **options):
    """With no targets, every suite runs whole."""
    with _runner(change, **options) as runner:
        chosen = [Target(target) if isinstance(target, str) else target for target in targets]
        return runner.run(chosen) if chosen else runner.run_everything()


def verdicts(run):
    """Each test's cause if it failed, and else its result, by title or, for a whole file, by path."""
    return {case.title or case.path: case.cause or case.result for case in run.cases}


def logs(run):
    return "\n".join([*run.missing, *(suite.log for suite in run.suites)])


def project(name):
    return {file: (PROJECTS / name / file).read_bytes() for file in ("package.json", "package-lock.json")}


def processes_with(word):
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if any(word in argument for argument in process.info["cmdline"] or ())
    ]
