"""Installs a Python project's dependencies into a virtual environment, with uv where there is one."""

import os
import posixpath
import re
import shlex
import shutil
from typing import Any, NamedTuple

from reviews.engine.change import Snapshot
from reviews.runner.dependencies.recipe import TOOLS, Recipe
from reviews.runner.manifests import folders_up, is_within, join, read_manifest, table

FOR_TESTS = ("dev", "develop", "development", "test", "tests", "testing")
REQUIREMENT_FILES = (
    *(f"requirements{part}.lock" for part in ("", "-dev")),
    *("requirements.txt", "requirements/base.txt", "requirements/local.txt", "tests/requirements.txt"),
    *(
        form.format(word)
        for word in FOR_TESTS
        for form in (
            "requirements-{}.txt",
            "requirements_{}.txt",
            "requirements.{}.txt",
            "{}-requirements.txt",
        )
    ),
    *(f"requirements/{word}.txt" for word in FOR_TESTS),
)
PROJECT_FILES = ("uv.lock", "poetry.lock", "pyproject.toml", "setup.py", "setup.cfg")
INPUT = (
    r"(?:^|/)(?:[^/]*(?:requirements|constraints)[^/]*\.(?:txt|lock)|requirements/[^/]*|(?:uv|poetry|Pipfile)\.lock"
    r"|pyproject\.toml|uv\.toml|setup\.(?:py|cfg)|Cargo\.lock|.*\.(?:whl|c|cc|cpp|h|pyx|pxd|rs))$"
)
MODULE_OF_FRAMEWORK = {"pytest": "pytest", "django": "django"}
NEW_ENVIRONMENT = f'"$LOCALDOST_RUNTIME" -m venv {TOOLS}/venv'


class Declared(NamedTuple):
    root: str
    files: list[str]  # requirement files, from the repository's root
    requirements: list[str]  # every one, whether from those files or from pyproject.toml
    is_package: bool
    lockfile: str


def declared_dependencies(snapshot: Snapshot, folder: str) -> Declared:
    def holds(above: str, names: tuple[str, ...]) -> list[str]:
        return [join(above, name) for name in names if join(above, name) in snapshot.files]

    for root in folders_up(folder):
        project = read_manifest(snapshot, join(root, "pyproject.toml"))
        files = holds(root, REQUIREMENT_FILES)
        is_package = "build-system" in project or bool(holds(root, ("setup.py",)))
        if not (files or is_package or _listed_in(project) or holds(root, PROJECT_FILES[:2])):
            continue
        # A member of a uv workspace is locked at the workspace's root.
        places = [root] if files else folders_up(root)
        locks = [
            lock for above in places for lock in holds(above, PROJECT_FILES[: 2 if above == root else 1])
        ]
        in_files = [line for lines in _requirement_lines(snapshot, files).values() for line in lines]
        return Declared(root, files, in_files or _listed_in(project), is_package, locks[0] if locks else "")
    return Declared(folder, [], [], False, "")


def python_recipe(snapshot: Snapshot, declared: Declared, framework: str, has_uv: bool) -> Recipe:
    root, note = declared.root, ""
    install = "uv pip install --quiet --compile-bytecode" if has_uv else "python -m pip install --quiet"
    steps = [NEW_ENVIRONMENT + " --without-pip" * has_uv]
    project = read_manifest(snapshot, join(root, "pyproject.toml"))
    extras = [name for name in FOR_TESTS if name in table(project, "project", "optional-dependencies")]
    if declared.lockfile.endswith("uv.lock"):
        groups = [f"--group={name}" for name in FOR_TESTS if name in table(project, "dependency-groups")]
        flags = " ".join(["--frozen", "--compile-bytecode", *groups, *(f"--extra={name}" for name in extras)])
        steps.append(f"uv sync {flags}" if has_uv else _with_installer("uv", f"sync --inexact {flags}"))
    elif declared.lockfile:
        steps.append(_with_installer("poetry", "install --no-interaction"))
    elif declared.files:
        steps += [
            f"{install} -r {shlex.quote(posixpath.relpath(file, root or '.'))}" for file in declared.files
        ]
    elif declared.requirements or declared.is_package:
        itself = ["-e", f".[{','.join(extras)}]" if extras else "."] if declared.is_package else []
        steps.append(f"{install} {shlex.join([*itself, *declared.requirements])}")
        note = f"{root or 'The project'} has no Python lockfile, so versions may differ from yours."
    if module := MODULE_OF_FRAMEWORK.get(framework):
        steps.append(f"python -I -c 'import {module}' 2>/dev/null || {install} {module}")
    inputs = python_inputs(snapshot, posixpath.dirname(declared.lockfile) if declared.lockfile else root)
    included = tuple((path, snapshot.files[path]) for path in _requirement_lines(snapshot, declared.files))
    return Recipe("python", root, tuple(steps), inputs + included, note)


def python_inputs(snapshot: Snapshot, root: str) -> tuple[tuple[str, str], ...]:
    pattern = re.compile(INPUT)
    files = snapshot.files.items()
    return tuple((path, blob) for path, blob in files if is_within(path, root) and pattern.search(path))


def find_uv() -> str | None:
    """The program itself: a version manager's shim would not work inside the sandbox."""
    if not (found := shutil.which("uv")):
        return None
    with open(found, "rb") as program:
        return None if program.read(2) == b"#!" else os.path.realpath(found)


def _with_installer(name: str, arguments: str) -> str:
    place = f'"$HOME/{name}"'
    get = f'"$LOCALDOST_RUNTIME" -m venv {place} && {place}/bin/pip install --quiet {name}'
    return f"{get} && {place}/bin/{name} {arguments}"


def _listed_in(project: dict[str, Any]) -> list[str]:
    groups = (table(project, "project", "optional-dependencies"), table(project, "dependency-groups"))
    lists = [
        table(project, "project").get("dependencies"),
        *(g.get(name) for g in groups for name in FOR_TESTS),
    ]
    items = (item for listed in lists if isinstance(listed, list) for item in listed)
    return [item for item in items if isinstance(item, str) and not item.startswith("-")]


def _requirement_lines(snapshot: Snapshot, files: list[str]) -> dict[str, list[str]]:
    """The requirements in these files and in those that they include."""
    found: dict[str, list[str]] = {}
    pending = list(files)
    for path in pending:
        if path in found or path not in snapshot.files:
            continue
        found[path] = []
        for line in "\n".join(snapshot.lines(path)).replace("\\\n", " ").split("\n"):
            line = re.split(r"(?:^|\s)#|\s--", line.strip(), maxsplit=1)[0].strip()
            if included := re.match(r"(?:-[rc]|--requirement|--constraint)[\s=]*(\S+)", line):
                pending.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), included[1])))
            elif line and not line.startswith("--"):
                found[path].append(line)
    return found
