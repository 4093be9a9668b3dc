"""Reads the GitHub workflow job that tests a suite."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Service, Suite
from reviews.engine.limits import MAX_CONFIG_BYTES
from reviews.engine.redact import redact
from reviews.runner.manifests import is_within, join, read_manifest, table

RUNS: dict[str | None, str] = {"pytest": r"pytest\b", "django": r"manage\.py test\b"}
RUNS |= {"vitest": r"vitest\b", "jest": r"jest\b", "playwright": r"playwright test\b"}
SERVICE_IMAGES = {"postgres": "postg", "redis": "redis|valkey", "mail": "mailpit|mailhog|maildev|inbucket"}
# The job's addresses and passwords are for its own containers; our services set these themselves.
SERVICE_VALUES = {
    "postgres": ((r"postgres(?:ql)?://.*", "${DATABASE_URL}"), ("5432", "${PGPORT}")),
    "redis": ((r"redis://.*", "${REDIS_URL}"), ("6379", "${REDIS_PORT}")),
    "mail": (("1025", "${SMTP_PORT}"),),
}
PREPARES = r"migrat|\bseed|db[: ](?:push|deploy|reset|setup)|loaddata|alembic upgrade"
BUILDS = r"^(?:mkdir|cp|touch) |\bbuild\b|\bgenerate\b|collectstatic|compilemessages|\bcompress\b"
NOT_A_STEP = r"\$\{\{|\b(?:docker|sudo|apt|apt-get)\b|^(?:#|if |for |echo )|\\$"
MAX_STEP_LENGTH = 2000
PIP_INSTALL = r"(?:python3? -m |uv )?pip3? install (.*)"


class Job(NamedTuple):
    file: str
    services: dict[str, Any]
    env: dict[str, Any]
    steps: list[tuple[str, str]]  # the folder and command of each line before the tests


def from_workflow(suite: Suite, snapshot: Snapshot) -> dict[str, Any]:
    if suite.framework not in RUNS or not (job := _model_job(suite, snapshot)):
        return {}
    containers = job.services or _compose_services(job, snapshot)
    known = {str(name): _built_in(container) for name, container in containers.items()}
    services = [Service(name=name) for name in dict.fromkeys(filter(None, known.values()))]
    env, withheld = _variables(job, known)
    left_out = [f"{name} is not copied." for name in [*withheld, *(n for n in known if not known[n])]]
    steps = {kind: lines for kind, lines in _steps(suite, job).items() if kind != "setup"}
    return steps | {
        "services": services,
        "env": env | suite.env,
        "sources": (job.file,),
        "left_out": tuple(left_out),
    }


def _model_job(suite: Suite, snapshot: Snapshot) -> Job | None:
    jobs = list(_jobs_running(suite, snapshot))
    if suite.framework == "playwright":
        return max(jobs, key=lambda job: len(job.services), default=None)
    if suite.framework in ("pytest", "django"):
        # CI may run a part of the suite in each job, and its browser tests need the most built.
        siblings = [job for job in jobs if job.file == jobs[0].file]
        return max(siblings, key=lambda job: len(_steps(suite, job)["build"]), default=None)
    return next(iter(jobs), None)


def _built_in(container: object) -> str:
    image = _value(table(container).get("image", container), [])
    return next((name for name, words in SERVICE_IMAGES.items() if re.search(words, image)), "")


def _variables(job: Job, services: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """The job's variables as a suite needs them, and the names of those that hold only in CI."""
    env, withheld = {}, []
    for name, given in job.env.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", str(name)) or name in ("CI", "PLAYWRIGHT_BROWSERS_PATH"):
            continue
        value = _value(given, [*filter(None, services.values())])
        names_container = any(f"//{service}:" in value for service in services)
        if "${{" in value or redact(value) != value or names_container:
            withheld.append(str(name))
        elif value != f"${{{name}}}":
            env[str(name)] = "127.0.0.1" if "HOST" in str(name) and value in services else value
    return env, withheld


def _value(value: object, services: list[str]) -> str:
    if not isinstance(value, str | int | float):  # YAML's aliases can make a list endless
        return ""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    for pattern, ours in (pair for service in services for pair in SERVICE_VALUES[service]):
        if re.fullmatch(pattern, text):
            return ours
    return text


def _steps(suite: Suite, job: Job) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {"setup": [], "build": [], "prepare": []}
    for folder, line in job.steps:
        if re.search(NOT_A_STEP, line):
            continue
        line = re.sub(r"^mkdir (?!-)", "mkdir -p ", line)  # a step may run more than once
        line = re.sub(r"\bcollectstatic$", "collectstatic --noinput", line)
        # The environment is already active, and these launchers would install a second one.
        line = re.sub(r"^(?:uv|poetry) run (?!-)(?=(\S+\.py\b)?)", lambda m: "python " * bool(m[1]), line)
        is_install = re.match(PIP_INSTALL, line)
        kind = "prepare" if re.search(PREPARES, line) else "build" if re.search(BUILDS, line) else ""
        if is_install or kind:
            away = posixpath.relpath(folder or ".", suite.folder or ".")
            found["setup" if is_install else kind].append(line if away == "." else f"cd {away} && {line}")
    # The usual requirement files are installed anyway; a setup is worth having only for what they leave out.
    named = (
        re.sub(r".*install |-[re] \S+|--\S+|-\w\b|\b(?:pip|wheel|setuptools)\b", "", s)
        for s in found["setup"]
    )
    if suite.framework not in ("pytest", "django") or not any(map(str.strip, named)):
        del found["setup"]
    return found


def _jobs_running(suite: Suite, snapshot: Snapshot) -> Iterator[Job]:
    scripts = table(read_manifest(snapshot, join(suite.folder, "package.json")), "scripts")
    tool = RUNS[suite.framework]
    names = [re.escape(name) for name, script in scripts.items() if re.search(tool, str(script))]
    runs = re.compile("|".join([tool, *(rf"\b(?:npm|pnpm|yarn|turbo)\b.* {name}(?!\S)" for name in names)]))
    for path, workflow in _workflows(snapshot):
        for job in map(table, table(workflow, "jobs").values()):
            default = table(job, "defaults", "run") or table(workflow, "defaults", "run")
            earlier: list[tuple[str, str]] = []
            for step in map(table, job["steps"] if isinstance(job.get("steps"), list) else []):
                folder = posixpath.normpath("/" + _value((default | step).get("working-directory"), []))[1:]
                script = step["run"] if isinstance(step.get("run"), str) else ""
                for line in filter(None, map(str.strip, script.replace("\\\n", " ").splitlines())):
                    if len(line) > MAX_STEP_LENGTH:
                        continue
                    if runs.search(line) and " install" not in line and is_within(suite.folder + "/", folder):
                        env = table(workflow, "env") | table(job, "env") | table(step, "env")
                        yield Job(path, table(job, "services"), env, earlier)
                    earlier.append((folder, " ".join(line.split())))


def _workflows(snapshot: Snapshot) -> Iterator[tuple[str, dict[str, Any]]]:
    paths = [path for path in snapshot.files if re.fullmatch(r"\.github/workflows/[^/]+\.ya?ml", path)]
    paths.sort(key=lambda path: not re.search(r"/(?:ci|tests?|main|e2e)\.", path))
    return ((path, _read_yaml(snapshot, path)) for path in paths)


def _compose_services(job: Job, snapshot: Snapshot) -> dict[str, Any]:
    """Some jobs start their databases with Docker Compose."""
    if not any(re.search(r"docker[- ]compose|docker:", line) for _, line in job.steps):
        return {}
    files = [path for path in snapshot.files if re.fullmatch(r"(?:docker-)?compose[\w.-]*\.ya?ml", path)]
    files.sort(key=lambda path: not re.search("test|ci|dev", path))
    services = table(_read_yaml(snapshot, files[0]), "services") if files else {}
    return {name: service for name, service in services.items() if "image" in table(service)}


def _read_yaml(snapshot: Snapshot, path: str) -> dict[str, Any]:
    try:
        return table(yaml.safe_load((snapshot.text(path) or "")[:MAX_CONFIG_BYTES]))
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}  # CI cannot use it either
