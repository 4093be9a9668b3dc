"""The containers that a step starts: through Compose, `docker run`, or the machine's own services."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from reviews.engine.change import Snapshot
from reviews.runner.manifests import folders_up, join, table
from reviews.runner.project.files import (
    interpolate,
    listed,
    read_dotenv,
    read_yaml,
    resolve,
    strings,
    text,
    variables,
)
from reviews.runner.project.jobs import Container, Step
from reviews.runner.project.services import built_in
from reviews.runner.project.shell import EACH, Word, all_options, quote, split_options, values_of
from reviews.runner.sample_env import SAMPLES

NAMES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")


def started_by(step: Step, snapshot: Snapshot) -> list[Container]:
    words = [word for word in step.words if word != "sudo"]
    match ["docker", "compose", *words[1:]] if words[:1] == ["docker-compose"] else words:
        case ["docker", "compose", *rest]:
            options, rest = split_options(rest, "-[fp]|--(?:file|project-name|env-file|profile)")
            if rest[:1] in (["up"], ["start"]):
                names = all_options(rest[1:], "-t|--(?:wait-timeout|timeout|pull|scale)")[1]
                files = [resolve(step.folder, path) for path in values_of(options, "-f", "--file")]
                return composed(snapshot, files or default_files(snapshot, step.folder), names, step.env)
        case ["docker", "run", *rest]:
            options, rest = split_options(rest, "-[epv]|--(?:name|env|publish|volume|net(?:work)?|health-.*)")
            env, ports = variables(values_of(options, "-e", "--env")), values_of(options, "-p", "--publish")
            return [
                Container("".join(values_of(options, "--name")), image, env, ports)
                for image in rest[:1]
                if built_in(image)
            ]
        case (
            ["systemctl", "start" | "restart", name, *_]
            | ["service", name, "start" | "restart"]
            | [name, "start"]
        ):
            return [Container(name, name)] if built_in(name) else []
    return []


def default_files(snapshot: Snapshot, folder: str) -> list[str]:
    """Compose looks in the folders above too, and lays the override file over the first that it finds."""
    paths = (join(up, name) for up in folders_up(folder) for name in NAMES)
    path = next((path for path in paths if path in snapshot.files), "")
    return [path, re.sub(r"\.(ya?ml)$", r".override.\1", path)] if path else []


def composed(
    snapshot: Snapshot, files: list[str], names: Sequence[str], env: Mapping[str, str]
) -> list[Container]:
    """The named services and what they depend on, or all. Not those built from source."""
    if not files:
        return []
    folder = files[0].rpartition("/")[0]
    dotenvs = (read_dotenv(snapshot, join(folder, name)) for name in (".env", *SAMPLES))
    known = next(filter(None, dotenvs), {}) | dict(env)
    services: dict[str, dict[str, Any]] = {}
    for path in files[:5]:
        for name, given in [*table(read_yaml(snapshot, path), "services").items()][:50]:
            earlier = services.get(name, {})
            merged = table(earlier, "environment") | variables(table(given).get("environment"))
            services[name] = earlier | table(given) | {"environment": merged}
    wanted = [*names] or [name for name in services if "profiles" not in services[name]]
    for name in wanted:  # it grows
        needs = table(services, name).get("depends_on")
        wanted += [
            other for other in services if other in (*table(needs), *strings(needs)) and other not in wanted
        ]
    found = []
    for name in wanted:
        if "image" in (service := table(services, name)) and "build" not in service:
            own = {key: interpolate(value, known) for key, value in service["environment"].items()}
            ports = [interpolate(text(port), known) for port in listed(service.get("ports"))]
            image = interpolate(text(service["image"]), known)
            own = (known if "env_file" in service else {}) | own
            found.append(Container(name, image, own, ports, files[0], _first_run(service, folder)))
    return found


def _first_run(service: dict[str, Any], folder: str) -> list[str]:
    mounts = (
        text(each).split(":")[:2]
        if text(each)
        else [text(table(each).get(key)) for key in ("source", "target")]
        for each in listed(service.get("volumes"))
    )
    ordered = sorted(mounts, key=lambda mount: mount[-1])
    return [
        resolve(folder, mount[0]) for mount in ordered if mount[-1].startswith("/docker-entrypoint-initdb.d")
    ]


def first_run_steps(container: Container, snapshot: Snapshot) -> list[Step]:
    """What PostgreSQL's image does with the SQL files that are mounted for it."""
    load, steps = ["psql", "-v", "ON_ERROR_STOP=1", "-f"], []
    for path in container.first_run if built_in(container.image) == "postgres" else ():
        if path.endswith(".sql") and path in snapshot.files:
            steps.append(Step([*load, path], "", {}, container.source))
        elif any(re.fullmatch(r"[^/]+\.sql", each[len(path) + 1 :]) for each in snapshot.under(f"{path}/")):
            files = Word.written(f"{path}/*.sql", f"{quote(path)}/*.sql")
            steps.append(Step([*load, EACH], "", {}, container.source, repeated_for=[files]))
    return steps
