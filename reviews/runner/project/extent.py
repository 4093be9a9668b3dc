"""Joins the runs into which CI splits a suite, and says which tests the result leaves out."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import is_fixture, is_spec
from reviews.engine.wording import listing
from reviews.runner.manifests import is_within
from reviews.runner.project.commands import ToolCommand
from reviews.runner.project.files import exists, resolve
from reviews.runner.project.shell import render

PYTHON = ("pytest", "django", "unittest")
TAKES_NO_PATHS = ("jest", "vitest", "playwright")  # their adapters add paths, which would only widen a run


def whole_command(parts: Sequence[ToolCommand], snapshot: Snapshot) -> tuple[ToolCommand, list[str]]:
    """The first part's command, widened to run what any part runs."""
    first = parts[0]
    if first.framework == "command":
        return first, []
    varying = [option for option in first.narrowing() if any(option not in part.options for part in parts)]
    options = [option for option in first.options if option not in varying]
    paths = [*dict.fromkeys(path for part in parts for path in part.paths)]
    # Node 20 takes a folder and Node 22 a glob, so a project may name the same tests in both ways.
    paths = [path for path in paths if not any(other.startswith(f"{path}/**") for other in paths)]
    if first.framework in TAKES_NO_PATHS:
        paths = []
    elif first.framework == "go":
        paths = ["./..."]
    elif not first.paths or (first.framework in PYTHON and not all(part.paths for part in parts)):
        paths = []
    missed = _missed(first, paths, snapshot) if paths and first.framework != "go" else []
    # A path beside the tests that it misses is one share of them, as a matrix gives each job.
    tops = {
        _place(first, path, snapshot).removeprefix(first.folder).strip("/").split("/")[0] for path in paths
    }
    is_share = any(is_within(file, resolve(first.folder, top)) for top in tops for file in missed)
    if first.framework in ("pytest", "django") and is_share:
        paths, missed = [], []
    command = first._replace(options=options, paths=paths)
    notes = [f"The project's test command does not name {listing(missed)}."] if missed else []
    if narrowing := [word for option in command.narrowing() for word in option]:
        notes.append(f"The project's test command leaves tests out with {render(narrowing)}.")
    return command, notes


def _missed(command: ToolCommand, paths: list[str], snapshot: Snapshot) -> list[str]:
    places = [_place(command, path, snapshot) for path in paths[:100]]
    # Braces and extended globs are read loosely.
    globs = [re.sub(r"\*\*/|\{[^{}]*\}|[@+?]?\([^()]*\)", "*", place) for place in places]
    suffix = r"\.py$" if command.framework in PYTHON else r"\.[cm]?[jt]sx?$"
    specs = snapshot.once(
        "named as tests", lambda: [p for p in snapshot.files if is_spec(p) and not is_fixture(p)]
    )
    return [
        path
        for path in specs
        if is_within(path, command.folder) and re.search(suffix, path)
        if not any(is_within(path, glob) or fnmatchcase(path, glob) for glob in globs)
    ]


def _place(command: ToolCommand, argument: str, snapshot: Snapshot) -> str:
    """Python's tools take a module's name too."""
    path = resolve(command.folder, argument.partition("::")[0])
    if command.framework not in PYTHON or exists(snapshot, path):
        return path
    module = resolve(command.folder, argument.replace(".", "/"))
    return f"{module}.py" if f"{module}.py" in snapshot.files else module
