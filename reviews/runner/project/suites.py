"""Fills in a detected suite from what the project says of its own tests."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from reviews.engine.change import Snapshot
from reviews.runner.manifests import folders_up, is_within, join
from reviews.runner.project.compose import composed, default_files, first_run_steps, started_by
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.project.django_settings import settings_variable
from reviews.runner.project.extent import PYTHON, whole_command
from reviews.runner.project.files import read_dotenv, relative, resolve
from reviews.runner.project.installs import requirements
from reviews.runner.project.jobs import Container, Step
from reviews.runner.project.matrix import numbers, weight
from reviews.runner.project.runs import Run, ci_runs, local_runs
from reviews.runner.project.services import Services
from reviews.runner.project.shell import render
from reviews.runner.project.steps import Steps
from reviews.runner.project.variables import holds_credential, suite_variables
from reviews.runner.project.workspaces import built_first, manager, packages
from reviews.runner.sample_env import SAMPLES, env_samples

# How many parts of a version matter, and the oldest that our hooks run on.
VERSIONS = {"python": (2, [3, 8]), "node": (1, [14]), "go": (2, [1])}
NAMING = {
    "python": r"\b(?:python3?|alembic|flask)\b",
    "node": r"\b(?:node|npm|npx|pnpm|yarn)\b",
    "go": r"^go ",
}
PYTHON_RUNNERS = re.compile(r"\.py\b|^(?:hatch|poe|invoke|just|task|nose\w*|trial) ")


def tested_with(snapshot: Snapshot) -> list[DetectedSuite]:
    """A suite for each tool that the project's CI or scripts run, in each folder. CI's come first."""

    def find() -> list[DetectedSuite]:
        folders = dict.fromkeys(["", *packages(snapshot)])
        runs = [*ci_runs(snapshot), *(run for folder in folders for run in local_runs(snapshot, folder))]
        places = dict.fromkeys((run.command.folder, run.command.framework) for run in runs)
        bare = (
            DetectedSuite.model_construct(name=join(folder, tool), folder=folder, framework=tool)  # type: ignore[arg-type]
            for folder, tool in places
        )
        return [complete(suite, snapshot) for suite in bare]

    return snapshot.once("tested with", find)


def complete(suite: DetectedSuite, snapshot: Snapshot) -> DetectedSuite:
    key = f"settings of {suite.framework} in {suite.folder}"
    return suite.model_copy(update=snapshot.once(key, lambda: _settings(suite, snapshot)))


def _settings(suite: DetectedSuite, snapshot: Snapshot) -> dict[str, Any]:
    folder, language = suite.folder, _language(suite.framework or "")
    local = (run for up in folders_up(folder) for run in local_runs(snapshot, up))
    own = _parts([run for run in ci_runs(snapshot) if _is_own(run, suite)])
    near = own or _parts([run for run in ci_runs(snapshot) if _is_near(run, suite)])[:1]
    if not own or own[0].command.config:  # CI may name only a config for some of the tests
        typed = _parts([run for run in local if _is_own(run, suite)])
        if typed and not (own and typed[0].command.config):
            own, near = typed, [] if own else near
    command, left_out = whole_command([run.command for run in own], snapshot) if own else (None, [])
    configs = {run.command.config for run in ci_runs(snapshot) if _is_own(run, suite)}
    if command and (others := sorted(configs - {"", command.config})):
        left_out.append(f"CI also runs tests with {', '.join(others)}, which needs a suite of its own.")
    # A run that takes every test needs nothing from the others.
    runs = own if own and (own[0].command.paths or own[0].command.narrowing()) else own[:1]
    runs = runs if near is own else near + runs
    given = {name: value for run in reversed(runs) for name, value in run.step.env.items()}
    before = [step for run in runs for step in run.before]
    flat = [each for step in before for each in step.walk()]

    services, pointing = _services(runs, flat, given, folder, snapshot)
    env, withheld = suite_variables(pointing | given, services)
    line = command.line() if command else ""
    if suite.framework == "django" and (not line or "manage.py" in line):
        env = settings_variable(snapshot, folder, line) | env
    steps = Steps(snapshot, folder, env, services)
    if language == "node":
        steps.add(_workspace_builds(folder, flat, not near, snapshot))
    steps.add(before)
    loading = Steps(snapshot, folder, env, services)
    loading.add([step for each in services.containers.values() for step in first_run_steps(each, snapshot)])
    steps.prepare[:0] = [*loading.build, *loading.prepare]
    lines = [*steps.build, *steps.prepare]
    if lines and not any(".env" in line for line in lines):  # a suite with steps gets no sample by itself
        samples = env_samples(snapshot, suite).items()
        steps.build[:0] = [render(["cp", relative(a, folder), relative(b, folder)]) for b, a in samples]

    if holds_credential(line):
        line, left_out = (
            "" if suite.framework != "command" else line.split()[0],
            ["The test command holds a credential."],
        )
    unknown = [f"Needs a service with its own `command`: {', '.join(services.unknown)}."] * bool(
        services.unknown
    )
    sources = [source for run in runs + own for source in run.sources]
    sources += [step.source for step in steps.kept] + [each.source for each in services.containers.values()]
    return {
        "command": line,
        "config": command.config if command else "",
        "runtimes": _runtimes(runs, language, [line, *lines]),
        "requirements": requirements(flat, folder, snapshot)
        if language == "python" or re.match("python", line)
        else [],
        "env": env,
        "services": [*services.services.values()],
        "build": steps.build,
        "prepare": steps.prepare,
        "sources": tuple(filter(None, dict.fromkeys(sources))),
        "left_out": tuple(dict.fromkeys([*left_out, *withheld, *unknown, *steps.left_out])),
    }


def _language(framework: str) -> str:
    return "python" if framework in PYTHON else {"go": "go", "command": ""}.get(framework, "node")


def _is_own(run: Run, suite: DetectedSuite) -> bool:
    return (run.command.folder, run.command.framework) == (suite.folder, suite.framework)


def _is_near(run: Run, suite: DetectedSuite) -> bool:
    """It runs these tests from another folder or with another tool, so all but its command holds."""
    command, folder = run.command, suite.folder
    is_python = command.framework in PYTHON or (
        command.framework == "command" and bool(PYTHON_RUNNERS.search(command.start))
    )
    if suite.framework == "command":
        return False
    if command.framework == "command" and not is_python:  # a script that starts the tool in its own way
        tools = "make" if suite.framework in (*PYTHON, "go") else "make|npm|pnpm|yarn"
        return command.folder == folder and bool(re.fullmatch(f"(?:{tools}) test", command.start))
    if command.framework != suite.framework and not (is_python and suite.framework in PYTHON):
        return False
    places = [resolve(command.folder, path) for path in command.paths] or [command.folder]
    if not is_python and command.folder != folder and is_within(command.folder, folder):
        return False  # another package's
    return command.folder == folder or any(
        is_within(f"{folder}/", place) or is_within(place, folder) for place in places
    )


def _parts(runs: list[Run]) -> list[Run]:
    """The plainest run, then those of the same file that take other tests."""

    def cost(run: Run) -> tuple[bool, int]:
        said = " ".join([run.job.choice, *(each.image for each in run.job.containers)])
        is_special = bool(run.command.config) and run.job.is_ci
        return is_special, weight(said)

    if not runs:
        return []
    first = min(runs, key=cost)
    parts: dict[object, Run] = {}
    for run in (first, *runs):
        if (run.job.source, run.command.config) == (first.job.source, first.command.config):
            parts.setdefault((*run.command.paths, *run.command.narrowing()), run)
    # Of a folder's scripts, `test` is the whole and the others are ways to run a share of it.
    is_whole = not first.job.is_ci and first.job.steps[-1].words[-1:] == ["test"]
    found = [run for run in parts.values() if run.job is first.job or not is_whole][:10]
    return sorted(found, key=lambda run: bool(run.command.paths or run.command.narrowing()))


def _services(
    runs: Sequence[Run], steps: Sequence[Step], env: dict[str, str], folder: str, snapshot: Snapshot
) -> tuple[Services, dict[str, str]]:
    """The services, and the variables of a `.env` file that must point at them."""
    containers = [each for run in runs for each in run.job.containers]
    if runs:  # a job may run its tests twice, and name a service only the second time
        siblings = [run.step.env for run in ci_runs(snapshot) if run.job is runs[0].job]
        containers = [c for c in containers if _names(env, c) or not any(_names(e, c) for e in siblings)]
    containers += [each for step in steps for each in started_by(step, snapshot)]
    paths = (join(up, name) for up in folders_up(folder) for name in (".env.test", ".env", *SAMPLES))
    dotenv = read_dotenv(snapshot, next((path for path in paths if path in snapshot.files), ""))
    if not containers and not ci_runs(snapshot):
        offered = composed(snapshot, default_files(snapshot, folder), [], {})
        containers = [each for each in offered if _names(dotenv, each)]
    services = Services(containers, dotenv | env, runs[0].job.choice if runs else "")
    return services, {name: value for name, value in dotenv.items() if services.pointed(name, value) != value}


def _names(env: Mapping[str, str], container: Container) -> bool:
    alone = Services([container], env)
    return any(alone.pointed(name, value) != value for name, value in env.items())


def _workspace_builds(
    folder: str, done: Sequence[Step], with_members: bool, snapshot: Snapshot
) -> list[Step]:
    building = (step for step in done if any("build" in word for word in step.words))
    built = {each.folder for step in building for each in step.walk()}
    if "" in built:  # the whole workspace is
        return []
    paths = [path for path in built_first(snapshot, folder, with_members) if path not in built]
    return [
        Step([manager(snapshot, path), "run", "build"], path, {}, join(path, "package.json"))
        for path in paths
    ]


def _runtimes(runs: Sequence[Run], language: str, lines: Sequence[str]) -> dict[str, str]:
    """Any version of the matrix will do, the newest first."""
    found = {}
    for name, written in (runs[0].job.runtimes if runs else {}).items():
        size, oldest = VERSIONS[name]
        if name != language and not any(re.search(NAMING[name], line) for line in lines):
            continue
        plain = [numbers(each)[:size] for each in written if re.fullmatch(r"v?\d[\d.x]*", each)]
        versions = sorted(
            {tuple(each) for each in plain if len(each) == size and each >= oldest}, reverse=True
        )
        names = [".".join(map(str, version)) for version in versions]
        if names:  # a newer Go builds what an older one does
            found[name] = f">={names[-1]}" if name == "go" else " || ".join(names)
    return found
