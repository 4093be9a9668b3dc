"""Chooses what to install for a Python project. uv installs it, whichever tool wrote the project's files."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import NamedTuple

from packaging.utils import canonicalize_name

from reviews.engine.change import Snapshot
from reviews.runner.dependencies.python_files import (
    Project,
    constraints,
    locked_packages,
    requirement_lines,
    strings,
)
from reviews.runner.dependencies.recipe import FILES, TOOLS, Recipe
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
MAIN_FILES = ("requirements.lock", "requirements.txt", "requirements/base.txt")
LOCKFILES = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")
PROJECT_FILES = (*LOCKFILES, "Pipfile", "pyproject.toml", "setup.py", "setup.cfg")
INPUT = re.compile(
    r"(?:^|/)(?:[^/]*(?:requirements|constraints)[^/]*\.(?:txt|lock)|requirements/[^/]*|(?:uv|poetry|pdm)\.lock"
    r"|Pipfile(?:\.lock)?|pyproject\.toml|uv\.toml|setup\.(?:py|cfg)|Cargo\.lock)$"
)
COMPILED = (".whl", ".c", ".cc", ".cpp", ".h", ".pyx", ".pxd", ".rs")
OPTION = r"(-[rce]|--(?:requirement|constraint|editable|group|extra)(?=[\s=]))[\s=]*(.+)"
MODULE_OF_FRAMEWORK = {"pytest": "pytest", "django": "django"}
NEW_ENVIRONMENT = f'"$LOCALDOST_RUNTIME" -m venv {TOOLS}/venv'
INSTALL = "uv pip install --quiet --compile-bytecode"
UV_IN_A_CONTAINER = Recipe("tool", "", (f"python3 -m pip install --quiet --target {TOOLS} uv",))


@dataclass
class Choice:
    """What to install. Paths are from the repository's root."""

    files: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)  # from the suite's folder
    groups: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    with_project: bool = False  # its dependencies, and itself if it is a package


class Declared(NamedTuple):
    root: str
    requirements: list[str]  # every one, from whichever file
    is_package: bool
    lockfile: str
    workspace: str | None  # the root of the uv workspace that it belongs to
    project: Project
    choice: Choice


def declared_dependencies(snapshot: Snapshot, folder: str, given: Sequence[str] = ()) -> Declared:
    """`given` is a suite's `requirements`, which replace the guess."""

    def holds(above: str, names: Sequence[str]) -> list[str]:
        return [join(above, name) for name in names if join(above, name) in snapshot.files]

    for root in folders_up(folder):
        project, files = Project(snapshot, root), holds(root, REQUIREMENT_FILES)
        is_package = "build-system" in project.manifest or bool(holds(root, ["setup.py"]))
        locks, workspace = holds(root, LOCKFILES), _workspace_of(snapshot, root)
        if files or is_package or locks or workspace == root or project.requirements(FOR_TESTS, FOR_TESTS):
            break
    else:
        root = folder
    if workspace is not None:
        locks = holds(workspace, ["uv.lock"])
    lockfile = locks[0] if locks else ""
    has_main = bool(holds(root, MAIN_FILES))
    if lockfile == join(root, "Pipfile.lock") and not project.pipfile:
        lockfile = ""
    if given:
        choice = _read_entries(given, folder, root, project)
        choice.with_project |= bool(project.poetry or project.pipfile) and not choice.files
    else:
        choice = Choice(files=[] if lockfile else files, with_project=not has_main)
        if lockfile or not files:
            choice.groups = [name for name in FOR_TESTS if name in project.groups]
            # Only its build can tell which extras a setup.py has. One that it lacks is passed over.
            dynamic = strings(table(project.manifest, "project").get("dynamic"))
            is_open = not lockfile and (holds(root, ["setup.py"]) or "optional-dependencies" in dynamic)
            choice.extras = [name for name in FOR_TESTS if is_open or name in project.extras]
    choice.with_project |= bool(lockfile) or workspace is not None
    if project.poetry or lockfile.endswith("pdm.lock"):  # these install every group that is not optional
        choice.groups += [g for g in project.groups if g not in (*choice.groups, *project.optional_groups)]
    elif project.pipfile and "dev" not in choice.groups:
        choice.groups.append("dev")
    lines = [line for lines in requirement_lines(snapshot, choice.files, "r").values() for line in lines]
    lines += project.requirements(choice.groups, choice.extras) if choice.with_project else []
    lines += _member_names(snapshot, workspace) if workspace is not None else []
    return Declared(root, lines + choice.packages, is_package, lockfile, workspace, project, choice)


def python_recipe(snapshot: Snapshot, declared: Declared, folder: str, is_trusted: bool = False) -> Recipe:
    choice, project, note = declared.choice, declared.project, ""
    root = declared.root if declared.workspace is None else declared.workspace
    steps, files = [f"{NEW_ENVIRONMENT} --without-pip"], {}

    def install(start: str, *arguments: str) -> str:
        limits = [word for path in choice.constraints for word in ("-c", _relative(path, start))]
        line = f"{INSTALL} {shlex.join([*limits, *arguments])}"
        return line if start == root else f"cd {shlex.quote(_relative(start, root))} && {line}"

    if declared.lockfile.endswith("uv.lock") or declared.workspace is not None:
        flags = ["--frozen"] * bool(declared.lockfile) + ["--all-packages"] * (declared.workspace is not None)
        flags += [*(f"--group={name}" for name in choice.groups), *(f"--extra={n}" for n in choice.extras)]
        steps.append(f"uv sync --compile-bytecode {shlex.join(flags)} $LOCALDOST_WITHOUT")
    elif choice.with_project and project.poetry and project.indexes and is_trusted:
        # Only Poetry knows the logins of its sources.
        flags = [*(f"--with={name}" for name in choice.groups), *(f"--extras={n}" for n in choice.extras)]
        steps.append(f"uv tool run poetry install --no-interaction --no-root {shlex.join(flags)}")
    elif choice.with_project:
        lines = project.requirements(choice.groups, choice.extras)
        if declared.is_package and not project.poetry and not project.pipfile:
            lines.insert(0, f"-e .[{','.join(choice.extras)}]" if choice.extras else "-e .")
        if lines:
            steps.append(
                install(root, *_arguments(lines)) + f" -c {FILES}/locked.txt" * bool(declared.lockfile)
            )
        if declared.lockfile:
            locked = locked_packages(snapshot, declared.lockfile)
            files = {"locked.txt": constraints(locked, False), "hashed.txt": constraints(locked, True)}
        elif lines:
            note = f"{root or 'The project'} has no Python lockfile, so versions may differ from yours."
    is_poetry_package = project.poetry and project.poetry.get("package-mode", True) and declared.is_package
    if is_poetry_package and choice.with_project and declared.workspace is None:
        # Many applications have the settings of a package, and are not one.
        steps.append(f"{INSTALL} --no-deps -e . 2>/dev/null || echo The project is not built as a package.")
    # One at a time, since a later file may ask for another version.
    steps += [install(declared.root, "-r", _relative(path, declared.root)) for path in choice.files]
    steps += [install(folder, *_arguments(choice.packages))] if choice.packages else []
    included = requirement_lines(snapshot, [*choice.files, *choice.constraints])
    inputs = python_inputs(snapshot, root) + tuple((path, snapshot.files[path]) for path in included)
    return Recipe("python", root, tuple(steps), inputs, note, tuple(files.items()), project.indexes)


def last_steps(framework: str) -> list[str]:
    """What tests take for granted, unless the project has chosen its version. They are in no key."""
    # From 67.5 on, `pkg_resources` warns, and many suites turn warnings into errors.
    wanted = {
        "pip": "pip",
        "packaging": "packaging",
        "setuptools": "setuptools<67.5; python_version < '3.12'",
    }
    install = "uv pip install --quiet --no-config"
    steps = [
        f"python -I -c 'import {name}' 2>/dev/null || {install} {shlex.quote(line)} || true"
        for name, line in wanted.items()
    ]
    if module := MODULE_OF_FRAMEWORK.get(framework):
        steps.insert(0, f"python -I -c 'import {module}' 2>/dev/null || {INSTALL} {module}")
    return steps


def python_inputs(snapshot: Snapshot, root: str) -> tuple[tuple[str, str], ...]:
    def find() -> list[str]:
        return [path for path in snapshot.files if path.endswith(COMPILED) or INPUT.search(path)]

    paths = snapshot.once("python inputs", find)
    return tuple((path, snapshot.files[path]) for path in paths if is_within(path, root))


def _read_entries(entries: Sequence[str], folder: str, root: str, project: Project) -> Choice:
    choice = Choice()
    for entry in map(str.strip, entries):
        found = re.fullmatch(OPTION, entry)
        option, value = (found[1].lstrip("-"), found[2]) if found else ("", entry)
        place, _, extras = value.removesuffix("]").partition("[")
        path = posixpath.normpath(posixpath.join(folder, place))
        if option in ("r", "requirement", "c", "constraint"):
            (choice.files if option[0] == "r" else choice.constraints).append(path)
        elif option == "group" or entry == "--all-groups":
            choice.groups += [canonicalize_name(value)] if option else project.groups
        elif option == "extra" or entry == "--all-extras":
            choice.extras += [canonicalize_name(value)] if option else project.extras
        elif place.startswith(".") and path == (root or "."):
            choice.with_project = True
            choice.extras += map(canonicalize_name, re.findall(r"[\w.-]+", extras))
        elif entry:
            choice.packages.append(f"-e {value}" if option else entry)
    choice.with_project |= bool(choice.groups or choice.extras)
    return choice


def _arguments(lines: list[str]) -> list[str]:
    """Only -e is an option: uv takes any other line as a requirement, whatever it starts with."""
    editable = [f"--editable={line[3:].strip()}" for line in lines if line.startswith("-e ")]
    return [*editable, *(f" {line}" if line[:1] == "-" else line for line in lines if line[:3] != "-e ")]


def _relative(path: str, start: str) -> str:
    relative = posixpath.relpath(path or ".", start or ".")
    return f"./{relative}" if relative.startswith("-") else relative


def _workspace_of(snapshot: Snapshot, folder: str) -> str | None:
    for above in folders_up(folder):
        if (members := _members(snapshot, above)) is not None and folder in (above, *members):
            return above
    return None


def _members(snapshot: Snapshot, root: str) -> list[str] | None:
    settings = table(read_manifest(snapshot, join(root, "pyproject.toml")), "tool", "uv", "workspace")
    if not settings:
        return None

    def is_in(folder: str, key: str) -> bool:
        return any(fnmatch(folder, posixpath.normpath(join(root, p))) for p in strings(settings.get(key)))

    manifests = (path for path, _ in python_inputs(snapshot, root) if path.endswith("/pyproject.toml"))
    return [f for f in map(posixpath.dirname, manifests) if is_in(f, "members") and not is_in(f, "exclude")]


def _member_names(snapshot: Snapshot, root: str) -> list[str]:
    manifests = (read_manifest(snapshot, f"{f}/pyproject.toml") for f in _members(snapshot, root) or ())
    return [str(table(each, "project").get("name")) for each in manifests if "build-system" in each]
