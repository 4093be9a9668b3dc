"""Reads the jobs of GitLab CI, Travis CI and CircleCI."""

import re
from collections.abc import Iterator
from typing import Any

from reviews.engine.change import Snapshot
from reviews.runner.manifests import table
from reviews.runner.project.expand import Budget, Shell
from reviews.runner.project.files import interpolate, listed, read_yaml, resolve, strings, text, variables
from reviews.runner.project.jobs import Container, Job, Script
from reviews.runner.project.matrix import combinations, describe, plainest
from reviews.runner.project.services import image_runtimes
from reviews.runner.project.shell import UNKNOWN, split_words

GITLAB, TRAVIS, CIRCLECI = ".gitlab-ci.yml", ".travis.yml", ".circleci/config.yml"
MAX_JOBS = 100
TRAVIS_RUNTIMES = {"python": "python", "node_js": "node", "go": "go"}
TRAVIS_DEFAULTS = {"node_js": "npm test", "go": "go test ./..."}


def gitlab_jobs(snapshot: Snapshot) -> Iterator[Job]:
    config, budget = read_yaml(snapshot, GITLAB), Budget()
    for included in listed(config.get("include"))[:20]:
        config = read_yaml(snapshot, text(table(included).get("local", included)).lstrip("/")) | config
    for name in [name for name in config if name[:1] != "."][:MAX_JOBS]:
        own = _extended(config, name, 0)
        if "script" not in own or own.get("when") == "manual":
            continue
        job = config | table(config, "default") | own
        rows = [
            row
            for each in listed(table(job, "parallel").get("matrix"))[:5]
            for row in combinations(table(each))
        ]
        row = variables(plainest(rows)[0])
        env = variables(config.get("variables")) | variables(own.get("variables")) | row
        env = {key: interpolate(value, env) if "$" in value else value for key, value in env.items()}
        images = [interpolate(_image(each), env) for each in listed(job.get("services"))]
        containers = [
            Container(text(table(each).get("alias")) or image.partition(":")[0], image, env)
            for each, image in zip(listed(job.get("services")), images, strict=True)
        ]
        script = _joined(job.get("before_script"), job.get("script"))
        steps = Shell(snapshot, Script(script, "", GITLAB, env), budget).run()
        runtimes = image_runtimes([interpolate(_image(job.get("image")), env)])
        yield Job(GITLAB, steps, containers, runtimes, describe(row))


def _extended(config: dict[str, Any], name: str, depth: int) -> dict[str, Any]:
    own = table(config, name)
    parents = [_extended(config, each, depth + 1) for each in strings(own.get("extends"))[:4] if depth < 3]
    merged: dict[str, Any] = {}
    for part in (*parents, own):
        merged |= part | {"variables": table(merged, "variables") | table(part, "variables")}
    return merged


def travis_jobs(snapshot: Snapshot) -> Iterator[Job]:
    config, budget = read_yaml(snapshot, TRAVIS), Budget()
    included = listed((table(config, "jobs") or table(config, "matrix")).get("include"))
    for own in map(table, [config, *included[:MAX_JOBS]] if config else []):
        job, given = config | own, own.get("env")
        rows = strings(table(given).get("jobs") or table(given).get("matrix") or given)
        choice = text(plainest([{"env": row} for row in rows])[0].get("env"))
        env = variables(split_words(" ".join([*strings(table(config, "env").get("global")), choice])))
        phases = [job.get(name) for name in ("before_install", "install", "before_script")]
        script = _joined(*phases, job.get("script") or TRAVIS_DEFAULTS.get(text(job.get("language"))))
        names = [*strings(job.get("services")), *table(job, "addons")]
        containers = [Container(name, name) for name in names if name not in ("docker", "xvfb", "apt")]
        runtimes = {ours: strings(job[key]) for key, ours in TRAVIS_RUNTIMES.items() if key in job}
        steps = Shell(snapshot, Script(script, "", TRAVIS, env), budget).run()
        yield Job(TRAVIS, steps, containers, runtimes, choice)


def circleci_jobs(snapshot: Snapshot) -> Iterator[Job]:
    config, budget = read_yaml(snapshot, CIRCLECI), Budget()
    for own in map(table, [*table(config, "jobs").values()][:MAX_JOBS]):
        job = table(config, "executors", _image(own.get("executor"))) | own
        first, *others = [*map(table, listed(job.get("docker")))] or [{}]
        env = variables(first.get("environment")) | variables(job.get("environment"))
        found = Job(CIRCLECI, runtimes=image_runtimes([text(first.get("image"))]))
        for each in others:
            image = text(each.get("image"))
            found.containers.append(
                Container(text(each.get("name")) or image, image, variables(each.get("environment")))
            )
        for run in _circleci_runs(config, job, budget, 0):
            script = re.sub(r"<< ?(?:parameters|pipeline)\.[\w.-]+ ?>>", UNKNOWN, text(run.get("command")))
            folder = resolve("", text(run.get("working_directory")))
            shell = Shell(
                snapshot, Script(script, folder, CIRCLECI, env | variables(run.get("environment"))), budget
            )
            found.steps += shell.run()
            env |= shell.for_later_steps
        yield found


def _circleci_runs(
    config: dict[str, Any], holder: Any, budget: Budget, depth: int
) -> Iterator[dict[str, Any]]:
    for step in listed(table(holder).get("steps")):
        name = text(step) or next(iter(table(step)), "")
        if not budget.spend():
            return
        if name == "run":
            yield table(step, "run") or {"command": table(step).get("run")}
        elif depth < 3:
            yield from _circleci_runs(config, table(config, "commands", name), budget, depth + 1)


def _image(value: object) -> str:
    return text(table(value).get("name", value))


def _joined(*phases: object) -> str:
    lines = (line for phase in phases for entry in listed(phase) for line in strings(entry)[:50])
    return "\n".join(line[:5000] for line, _ in zip(lines, range(300), strict=False))
