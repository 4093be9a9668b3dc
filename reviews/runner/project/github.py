"""Reads GitHub workflows into jobs."""

import re
from collections.abc import Iterator
from typing import Any

from reviews.engine.change import Snapshot
from reviews.runner.manifests import join, table
from reviews.runner.project.expand import Budget, Shell
from reviews.runner.project.expressions import Context, may_hold, substitute
from reviews.runner.project.files import listed, read_text, read_yaml, resolve, strings, text, variables
from reviews.runner.project.jobs import Container, Job, Script
from reviews.runner.project.matrix import Combination, combinations, describe, plainest
from reviews.runner.project.services import built_in, image_runtimes

MAX_WORKFLOWS = 100
MAX_JOBS = 50
MAX_DEPTH = 3
# Most workflows label, release or deploy, and are not worth parsing.
MAY_TEST = re.compile(r"(?i)test|tox|nox|make|mocha|jest|spec|check|cov|script|\bci\b|\./")
# Actions that only run a command, and the input that holds it.
RUNNING_INPUTS = {"retry": "command", "xvfb": "run", "headless-gui": "run"}


def github_jobs(snapshot: Snapshot) -> Iterator[Job]:
    paths = [path for path in snapshot.under(".github/workflows/") if path.endswith((".yml", ".yaml"))]
    paths.sort(key=lambda path: (not re.search(r"/(?:ci|tests?|main)\.", path), "test" not in path))
    texts = snapshot.texts(paths[:MAX_WORKFLOWS])
    events = {path: _events(read_yaml(snapshot, path)) for path in texts if MAY_TEST.search(texts[path])}
    # What runs on a timer or by hand tends to try something unusual.
    usual = [path for path in events if events[path] & {"pull_request", "pull_request_target", "merge_group"}]
    usual += [path for path in events if path not in usual and "push" in events[path]]
    shared = Budget(commands=30_000)
    for path in usual or events:
        yield from _workflow_jobs(snapshot, path, {}, shared, 0)


def _events(workflow: dict[str, Any]) -> set[str]:
    return {*table(workflow, "on"), *strings(workflow.get("on"))} or {"push"}


def _workflow_jobs(
    snapshot: Snapshot, path: str, given: Context, budget: Budget, depth: int
) -> Iterator[Job]:
    workflow = read_yaml(snapshot, path)
    inputs = _defaults(table(workflow, "on", "workflow_call", "inputs")) | dict(given)
    for job in map(table, [*table(workflow, "jobs").values()][:MAX_JOBS]):
        if not budget.spend():
            return
        rows = combinations(table(job, "strategy", "matrix"))
        budget.commands -= len(rows) // 4
        rows = plainest([{key: _resolved(value, inputs) for key, value in row.items()} for row in rows])
        context = {"matrix": rows[0], "inputs": inputs}
        machine = substitute(" ".join(strings(job.get("runs-on"))), context).lower()
        if not may_hold(job.get("if"), context) or re.search("windows|macos", machine):
            continue
        if (called := text(job.get("uses"))).startswith("./") and depth < MAX_DEPTH:
            passed = _substituted(job.get("with"), context)
            yield from _workflow_jobs(snapshot, resolve("", called), passed, budget, depth + 1)
        else:
            yield _JobReader(snapshot, path, rows, budget).read(workflow, job, inputs)


def _resolved(value: Any, inputs: Context) -> Any:
    return substitute(value, {"inputs": inputs}) if "${{" in text(value) else value


def _defaults(inputs: dict[str, Any]) -> dict[str, str]:
    return {name: substitute(table(each).get("default"), {}) for name, each in inputs.items()}


def _substituted(values: object, context: Context) -> dict[str, str]:
    return {name: substitute(value, context) for name, value in variables(values).items()}


class _JobReader:
    def __init__(self, snapshot: Snapshot, path: str, rows: list[Combination], budget: Budget) -> None:
        self.snapshot, self.rows, self.budget = snapshot, rows[:12], budget
        self.job = Job(path, choice=describe(rows[0]))
        self.env: dict[str, str] = {}

    def read(self, workflow: dict[str, Any], job: dict[str, Any], inputs: Context) -> Job:
        contexts = [{"matrix": row, "inputs": inputs, "env": self.env} for row in self.rows]
        context = contexts[0]
        for holder in (workflow, job, table(job, "container")):
            self.env.update(_substituted(holder.get("env"), context))
        own = table(job, "container").get("image", job.get("container"))
        self.job.runtimes |= image_runtimes([substitute(own, each) for each in contexts])
        for name, service in [*table(job, "services").items()][:20]:
            if image := substitute(table(service).get("image", service), context):
                ports = [substitute(port, context) for port in listed(table(service).get("ports"))]
                env = _substituted(table(service).get("env"), context)
                self.job.containers.append(Container(name, image, env, ports))
        defaults = table(workflow, "defaults", "run") | table(job, "defaults", "run")
        self._steps(job.get("steps"), contexts, defaults, self.job.source, 0)
        return self.job

    def _steps(self, steps: object, contexts: Any, defaults: dict[str, Any], source: str, depth: int) -> None:
        """There is a context for each runtime of the matrix. Commands are read in the first."""
        for step in map(table, listed(steps)):
            if not self.budget.spend() or not may_hold(step.get("if"), contexts[0]):
                continue
            env = self.env | _substituted(step.get("env"), contexts[0])
            context, settings = contexts[0] | {"env": env}, defaults | step
            action, given = text(step.get("uses")).partition("@")[0], table(step, "with")
            script = step.get("run") or next(
                (given.get(key) for name, key in RUNNING_INPUTS.items() if name in action), None
            )
            if script and re.match(r"bash|sh|$", substitute(settings.get("shell"), context)):
                folder = resolve("", substitute(settings.get("working-directory"), context))
                shell = Shell(
                    self.snapshot, Script(substitute(script, context), folder, source, env), self.budget
                )
                self.job.steps += shell.run()
                self.env.update(shell.for_later_steps)
            elif action.startswith("./") and depth < MAX_DEPTH:
                self._composite(resolve("", action), given, contexts, depth)
            elif action:
                self._action(action, [_substituted(given, each) for each in contexts])

    def _composite(self, folder: str, given: object, contexts: Any, depth: int) -> None:
        for path in (join(folder, "action.yml"), join(folder, "action.yaml")):
            if action := read_yaml(self.snapshot, path):
                defaults = _defaults(table(action, "inputs"))
                inner = [each | {"inputs": defaults | _substituted(given, each)} for each in contexts]
                self._steps(table(action, "runs").get("steps"), inner, {}, path, depth + 1)

    def _action(self, action: str, inputs: list[dict[str, str]]) -> None:
        for runtime in ("python", "node", "go"):
            versions = [version for each in inputs for version in each.get(f"{runtime}-version", "").split()]
            if path := inputs[0].get(f"{runtime}-version-file"):
                content = read_text(self.snapshot, resolve("", path)).split()
                versions += content if len(content) == 1 else []  # a manifest's range is read from there
            if versions:
                self.job.runtimes[runtime] = versions
        if built_in(name := action.partition("/")[2]):  # such as setup-postgres
            env = {key.upper().replace("-", "_"): value for key, value in inputs[0].items()}
            self.job.containers.append(Container(name, name, env))
