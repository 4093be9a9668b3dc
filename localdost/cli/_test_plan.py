"""Shares the selected tests out among the commands of `affected --run`, in the form that each takes."""

import os
import posixpath
import re
from typing import NamedTuple

from localdost.cli._test_commands import TestCommand, runner_of
from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.config.suites import Suite
from reviews.engine.index.classes import runs_in_browser
from reviews.repos.ranges import git_of
from reviews.runner.detect import IMPORTS, WITH_GLOBALS, SuiteFinder
from reviews.runner.frameworks.framework import escape_regex
from reviews.runner.manifests import folders_up, join, read_manifest, table

SCRIPT_RUNNERS = ("vitest", "jest", "mocha", "node", "playwright")
ONLY_FOR_PYTEST = r"(?m)^(?:(?:async )?def test|class Test\w*(?:\(\))?:)"
MAX_SCRIPT_HOPS = 5
# How well a command fits a test. The best fit gets it.
ITS_OWN, ABLE, UNKNOWN = 3, 2, 1


class Call(NamedTuple):
    command: TestCommand
    arguments: list[str]
    folder: str
    tests: list[str]


class Group(NamedTuple):
    command: TestCommand
    runner: str
    home: str  # the folder that its tests are run from, in the repository


def plan_calls(change: Change, tests: list[str], commands: list[TestCommand]) -> list[Call]:
    """A call for each command and each folder that has a runner of its own."""
    planner = _Planner(change)
    groups: dict[Group, list[str]] = {}
    for path, suite in SuiteFinder(change.head, load_config(change).suites).assign(tests).items():
        offers = [planner.offer(command, path, suite) for command in dict.fromkeys(commands)]
        best = max(fit for fit, _ in offers)
        for fit, group in offers:
            if fit == best > 0:
                groups.setdefault(group, []).append(path)
    in_order = sorted(groups, key=lambda group: commands.index(group.command))
    return [planner.call(group, groups[group]) for group in in_order]


class _Planner:
    def __init__(self, change: Change) -> None:
        self._head = change.head
        self._top = git_of(change).folder

    def offer(self, command: TestCommand, path: str, suite: Suite | None) -> tuple[int, Group]:
        own = suite.folder if suite else self._nearest(path, "package.json") or ""
        runner, home = command.runner, own
        if command.scripts:
            runner, home = self._script(command, own) or ("", own)
        if runner == "django":
            project = self._nearest(path, "manage.py")
            home = home if project is None else project
        fit = self._fit(runner, path, suite)
        if suite and suite.command == command.line:
            fit = ITS_OWN
        elif not runner and command.scripts:
            # A script of a package further up, such as `turbo test`, takes no files.
            fit = UNKNOWN if home == own and runs_in_browser(path) else 0
        elif not runner:
            fit, home = UNKNOWN, self._here()
        if command.folder and not os.path.join(self._top, path).startswith(os.path.join(command.folder, "")):
            fit = 0
        return fit, Group(command, runner, home)

    def _fit(self, runner: str, path: str, suite: Suite | None) -> int:
        text = self._head.text(path) or ""
        if path.endswith(".py"):
            # Django and unittest would find nothing in such a file, and pass.
            is_able = runner == "pytest" or (
                runner in ("django", "unittest") and not re.search(ONLY_FOR_PYTEST, text)
            )
            return 0 if not is_able else ITS_OWN if suite and suite.framework == runner else ABLE
        if runner == "go":
            return ITS_OWN if path.endswith(".go") else 0
        if runner not in SCRIPT_RUNNERS or not runs_in_browser(path):
            return 0
        if suite and suite.framework != "command":
            return ITS_OWN if suite.framework == runner else 0
        # No manifest names a runner, so only the file can.
        named = [name for name, pattern in IMPORTS.items() if re.search(pattern, text)]
        return ABLE if runner in (named[:1] or WITH_GLOBALS) else 0

    def _script(self, command: TestCommand, start: str) -> tuple[str, str] | None:
        """The runner behind `npm test`, and the folder of the nearest package that has that script."""
        for folder in folders_up(start):
            scripts = table(read_manifest(self._head, join(folder, "package.json")), "scripts")
            words, line = list(command.scripts), ""
            for _ in range(MAX_SCRIPT_HOPS):
                if runner_of(line) or not (name := next((word for word in words if word in scripts), "")):
                    break
                line = str(scripts.pop(name))
                words = line.rpartition("&&")[2].split()[1:]
            if line:
                return runner_of(line), folder
        return None

    def _nearest(self, path: str, name: str) -> str | None:
        folders = folders_up(posixpath.dirname(path))
        return next((folder for folder in folders if join(folder, name) in self._head.files), None)

    def _here(self) -> str:
        """The current folder, or the top one if that is outside the repository."""
        here = os.path.relpath(os.getcwd(), self._top)
        return "" if here.split(os.sep)[0] in (".", "..") else here

    def call(self, group: Group, tests: list[str]) -> Call:
        command, runner, home = group
        folder = os.getcwd() if command.stays else os.path.normpath(os.path.join(self._top, home))
        # A command that changes its folder, or starts away from its tests, is safest with whole paths.
        is_at_home = not command.folder and folder == os.path.normpath(os.path.join(self._top, home))
        whole = [os.path.join(self._top, path) for path in tests]
        paths = [os.path.relpath(path, folder) for path in whole] if is_at_home else whole
        arguments = [f"./{path}" if path.startswith(("-", "@")) else path for path in paths]
        if runner == "django":
            arguments = [posixpath.relpath(path, home or ".")[:-3].replace("/", ".") for path in tests]
        elif runner == "go":  # it takes packages
            packages = dict.fromkeys(os.path.dirname(path) for path in paths)
            arguments = [os.path.join(".", package) if package else "." for package in packages]
        elif runner == "jest":
            arguments = ["--runTestsByPath", *arguments]
        elif runner == "playwright":
            arguments = [self._for_playwright(*each) for each in zip(arguments, whole, strict=True)]
        # An option with an optional value, such as --cov, would take the first file.
        if runner in ("pytest", "django") and re.search(r"\s--[\w-]+$", command.line):
            arguments = ["--", *arguments]
        return Call(command, arguments, folder, tests)

    def _for_playwright(self, path: str, whole: str) -> str:
        """It takes a regex. A plain path will do, if no other file's holds it."""
        is_plain = (
            re.fullmatch(r"\w[\w/. -]*", path) and sum(path in other for other in self._head.files) == 1
        )
        return path if is_plain else f"/^{escape_regex(whole)}$/"
