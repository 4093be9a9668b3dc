"""Turns a job's Python install commands into a suite's `requirements`."""

import re
from collections.abc import Iterable, Iterator

from reviews.engine.change import Snapshot
from reviews.runner.manifests import folders_up, join, read_manifest, table
from reviews.runner.project.files import exists, relative, resolve
from reviews.runner.project.jobs import Step
from reviews.runner.project.launchers import UV_VALUED
from reviews.runner.project.shell import UNKNOWN, all_options
from reviews.runner.project.variables import holds_credential

LOCKFILES = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")
PIP_VALUED = (
    r"-[rceifpt]|--(?:requirements?|constraints?|editable|group|extra|(?:extra-)?index-url"
    r"|find-links|python|target"
    r"|(?:no|only)-binary|upgrade-strategy|resolution|progress-bar|cache-dir|timeout|retries|trusted-host)"
)
# CI's own tools, which no test imports.
TOOLING = re.compile(
    r"(?i)(?:pip|pipx|wheel|uv|tox(?:-[\w-]+)?|nox|poetry(?:-[\w-]+)?|pipenv|pdm|hatch|virtualenv"
    r"|pip-tools|codecov"
    r"|(?:python-)?coveralls|twine|pre-commit|flake8[\w-]*|ruff|black|isort|mypy|pylint|pyright)(?![\w.-])"
)
SELECTORS = {
    **dict.fromkeys(("--group", "--only-group", "--with", "--only", "-G"), "--group"),
    **dict.fromkeys(("--extra", "--extras", "-E"), "--extra"),
}


def requirements(steps: Iterable[Step], folder: str, snapshot: Snapshot) -> list[str]:
    """Empty where the usual files say as much."""
    entries: list[str] = []
    syncs = False
    for step in steps:
        match [*step.words]:
            case ["pip" | "pip3", "install", *rest] | ["uv", "pip", "install", *rest]:
                entries += _from_pip(rest, step.folder, folder, snapshot)
            case ["uv" | "poetry" | "pdm" | "pipenv" as tool, "sync" | "install", *rest]:
                syncs = True
                entries += _from_sync(tool, rest)
            case ["python", "setup.py", "develop" | "install", *_]:
                entries.append(f"-e {_local(step.folder, folder)}")
    entries = [e for e in dict.fromkeys(entries) if UNKNOWN not in e and not holds_credential(e)]
    if all(entry.startswith(("setuptools", "-c ")) for entry in entries):
        return []
    is_locked = any(join(up, name) in snapshot.files for up in folders_up(folder) for name in LOCKFILES)
    if not (is_locked and syncs) and not any(entry.startswith(("-r ", "-e ")) for entry in entries):
        # The project itself was installed in a way that is not read here.
        manifest = read_manifest(snapshot, join(folder, "pyproject.toml"))
        if (
            "project" in manifest
            or table(manifest, "tool", "poetry")
            or join(folder, "setup.py") in snapshot.files
        ):
            entries[:0] = [
                "-e .",
                *["--group dev"] * (syncs and "dev" in table(manifest, "dependency-groups")),
            ]
        elif join(folder, "requirements.txt") in snapshot.files:
            entries.insert(0, "-r requirements.txt")
    return [*dict.fromkeys(entries)]


def _from_pip(words: list[str], origin: str, folder: str, snapshot: Snapshot) -> Iterator[str]:
    split = [part for word in words for part in (re.split(r"(?<=^-[rce])(?=[^=])", word))]
    options, plain, _ = all_options(split, PIP_VALUED)
    for name, value in options:
        if re.fullmatch("-[rc]|--(?:requirement|constraint)s?", name):
            if (path := resolve(origin, value)) in snapshot.files:
                yield f"-{name.lstrip('-')[0]} {relative(path, folder)}"
        elif name in ("-e", "--editable"):
            plain.append(value)
        elif name in ("--group", "--extra", "--all-extras"):
            yield f"{name} {value}".strip()
    for word in plain:
        path, bracket, extras = word.partition("[")
        if (
            re.search(r"\.whl$|\.tar\.gz$", path) and "://" not in path
        ):  # the project, as an earlier job built it
            yield f"-e {_local(origin, folder)}{bracket}{extras}"
        elif "://" not in word and (path.startswith((".", "$")) or "/" in path.partition(";")[0]):
            if exists(snapshot, resolve(origin, path)):
                yield f"-e {_local(resolve(origin, path), folder)}{bracket}{extras}"
        elif word[:1].isalnum() and not TOOLING.match(word):
            yield str(word)


def _from_sync(tool: str, words: list[str]) -> Iterator[str]:
    for name, value in all_options(words, f"{UV_VALUED}|-[GE]|--(?:only|extras|without)")[0]:
        if name in ("--all-extras", "--all-groups"):
            yield name
        elif tool == "uv" and name in ("--with", "-w"):
            yield from [] if TOOLING.match(value) or not value[:1].isalnum() else [value]
        elif name in SELECTORS:
            yield from (
                f"{SELECTORS[name]} {each}" for each in re.findall(r"[\w.-]+", value) if each != "main"
            )


def _local(path: str, folder: str) -> str:
    path = relative(path, folder)
    return path if path.startswith(".") else f"./{path}"
