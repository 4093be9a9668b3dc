"""Every place where the project runs its tests, with what comes before."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.runner.manifests import table
from reviews.runner.project.commands import ToolCommand, read_command
from reviews.runner.project.expand import Budget, Shell
from reviews.runner.project.github import github_jobs
from reviews.runner.project.jobs import Job, Script, Step
from reviews.runner.project.other_ci import circleci_jobs, gitlab_jobs, travis_jobs
from reviews.runner.project.package_scripts import MANAGERS
from reviews.runner.project.shell import UNKNOWN, render
from reviews.runner.project.steps import is_harmless, is_unwanted
from reviews.runner.project.workspaces import manager, packages

TEST_SCRIPTS = ("test", "test:unit", "test:e2e", "e2e")
MAX_RUNS = 1000


class Run(NamedTuple):
    command: ToolCommand
    step: Step
    job: Job
    before: Sequence[Step]  # in order; none of them runs tests
    sources: tuple[str, ...]


def ci_runs(snapshot: Snapshot) -> list[Run]:
    """Of the first CI service that runs tests: a project that moved often keeps its old file."""

    def read() -> list[Run]:
        readers = (github_jobs, gitlab_jobs, circleci_jobs, travis_jobs)
        found = ([run for job in jobs(snapshot) for run in _runs(job, snapshot)] for jobs in readers)
        return next(filter(None, found), [])[:MAX_RUNS]

    return snapshot.once("runs in CI", read)


def local_runs(snapshot: Snapshot, folder: str) -> list[Run]:
    """What a developer would type in this folder."""

    def read() -> list[Run]:
        scripts = table(packages(snapshot).get(folder), "scripts")
        names = [name for name in TEST_SCRIPTS if name in scripts]
        names += [
            n
            for n in scripts
            if re.match("test[:-]", n) and n not in names and not re.search("watch|debug|update|ui$", n)
        ]
        lines = [render([manager(snapshot, folder), "run", name]) for name in names[:20]]
        budget = Budget(commands=2000)
        jobs = (
            Job("", Shell(snapshot, Script(line, folder, ""), budget).run(), is_ci=False)
            for line in [*lines, "tox", "nox", "make test"]
        )
        return [*chain.from_iterable(_runs(job, snapshot) for job in jobs)]

    return snapshot.once(f"runs in folder {folder}", read)


def _runs(job: Job, snapshot: Snapshot) -> Iterator[Run]:
    def search(steps: Sequence[Step], earlier: list[Step], sources: tuple[str, ...]) -> Iterator[Run]:
        earlier = [*earlier]
        for step in steps:
            seen = (*sources, step.source)
            found = [*search(step.inner, earlier, seen)] if step.inner else []
            if not found and step.words and (command := read_command(step, snapshot) or _by_its_name(step)):
                found = [Run(command, step, job, earlier[-200:], seen)]
            yield from (run for run in found if UNKNOWN not in run.command.folder + run.command.start)
            earlier += [] if found else [step]

    return search(job.steps, [], (job.source,) if job.is_ci else ())


def _by_its_name(step: Step) -> ToolCommand | None:
    """A `test` script or target that leads to no tool we know, and does more than lint."""
    words = [word for word in step.words if word != "run"]
    if words[0] not in (*MANAGERS, "make") or words[1:] != ["test"]:
        return None
    leaves = (each for each in step.walk() if each.words and not each.inner)
    if all(is_harmless(each) or is_unwanted(each) or each.words[0] == "tsc" for each in leaves):
        return None
    return ToolCommand("command", step.folder, render(words))
