"""Finds the suite that runs a test file: one that the owner declared, or one that its package implies."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import FrameworkName, Suite
from reviews.engine.errors import InputError
from reviews.engine.globs import glob_matcher
from reviews.engine.index.classes import in_spec_folder, is_fixture, is_spec, is_test_code
from reviews.engine.paths import as_folder
from reviews.runner.dependencies.python import PROJECT_FILES, REQUIREMENT_FILES, declared_dependencies
from reviews.runner.manifests import folders_up, is_within, join, node_dependencies, read_manifest, table
from reviews.runner.other_tools import bears_on, can_run_whole, files_of_tool
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.project.suites import complete, tested_with

PACKAGES: dict[FrameworkName, tuple[str, ...]] = {
    "vitest": ("vitest",),
    "jest": ("jest", "react-scripts"),
    "mocha": ("mocha",),
    "node": (),
    "playwright": ("@playwright/test", "playwright"),
}
IN_SCRIPT: dict[FrameworkName, str] = {
    "vitest": r"vitest\b",
    "jest": r"(?:jest|react-scripts test|node --experimental-vm-modules \S*jest\S*)(?!\S)",
    "mocha": r"(?:_|ts-)?mocha(?!\S)",
    "node": r"(?:node|tsx) [^&|;\n]{0,300}(?<!\S)--test(?!\S)",
    "playwright": r"playwright test\b",
}
WITH_GLOBALS = ["vitest", "jest", "mocha"]  # their tests need import nothing
FOR_PYTHON = ["pytest", "django", "unittest"]
MOCHA_CONFIGS = (
    *(f".mocharc.{end}" for end in ("js", "cjs", "json", "jsonc", "yml", "yaml")),
    "test/mocha.opts",
)
NEEDS_PYTEST = r"(?m)^(?:import pytest|from pytest|(?:async )?def test)"
ONLY_UNITTEST_FINDS = r"(?:^|/)test(?!_)\w*(?<!_test)\.py$"
CONFIG_SUFFIXES = ("ts", "js", "mts", "mjs", "cts", "cjs", "json")
CYPRESS = r"\bcy\.\w+\("
IMPORTS: dict[FrameworkName | None, str] = {
    "vitest": r"""["']vitest["']""",
    "jest": r"""["']@jest/globals["']""",
    "playwright": r"""["'](?:@playwright|playwright)/test["']|async \(\{[^}]{0,500}\bpage\b""",
    "mocha": r"""(?:from |require\()["']mocha["']""",
    "node": r"""["']node:test["']""",
    None: rf"""["']bun:test["']|(?:from |require\()["'](?:ava|tape?|uvu)["']|{CYPRESS}""",
}
PYTEST_SECTIONS = {
    "pytest.ini": "",
    "pytest.toml": "",
    "pyproject.toml": "[tool.pytest",
    "setup.cfg": "[tool:pytest]",
    "tox.ini": "[pytest]",
}


class SuiteFinder:
    def __init__(self, snapshot: Snapshot, declared: Iterable[Suite] = ()) -> None:
        self.snapshot = snapshot
        self._given = list(declared)
        self._detected: dict[tuple[str, FrameworkName], Suite] = {}
        self._packages: dict[str, dict[FrameworkName, int]] = {}
        self._requirements: dict[str, str] = {}
        names = [suite.name for suite in self._given]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"review.yml has two suites named {twice!r}. Rename one.")

    @cached_property
    def declared(self) -> list[Suite]:
        return [suite if suite.framework else self._completed(suite) for suite in self._given]

    def all(self, specs: Iterable[str] | None = None) -> list[Suite]:
        """Without `specs`, test files are told by their names."""
        paths = filter(is_spec, self.snapshot.files) if specs is None else specs
        owners = self.assign([path for path in paths if not is_fixture(path)])
        suites = {suite.name: suite for suite in (*self.declared, *filter(None, owners.values()))}
        known = [*suites.values(), *self._only_configured(list(suites.values()))]
        return [*known, *self._without_test_files(known, owners)]

    @cached_property
    def _in_use(self) -> list[DetectedSuite]:
        """What the project's CI and scripts run, innermost folder first."""
        return sorted(tested_with(self.snapshot), key=lambda suite: -len(suite.folder))

    @cached_property
    def _commands(self) -> list[Suite]:
        """Those of other tools. One that may run anything stays only where no known tool has a test."""
        found: dict[tuple[str, str], Suite] = {}
        names = {suite.name for suite in self._given}
        for suite in self._in_use:
            if suite.framework != "command" or not can_run_whole(suite):
                continue
            files = files_of_tool(suite)
            specs = (path for path in self.snapshot.under(as_folder(suite.folder)) if is_spec(path))
            if files or not any(self._place(path) for path in specs if not is_fixture(path)):
                name = f"{suite.name} ({len(names)})" if suite.name in names else suite.name
                found.setdefault((suite.folder, files), suite.model_copy(update={"name": name}))
                names.add(name)
        return list(found.values())

    def _without_test_files(self, known: list[Suite], owners: dict[str, Suite | None]) -> Iterator[Suite]:
        """A command's tests may stand where no name gives them away, as Rust's do."""
        for suite in self._commands:
            is_taken = any(owner and bears_on(suite, path) for path, owner in owners.items()) or any(
                _overlap(suite.folder, other.folder)
                for other in known
                if other.framework == "command" and (other in self.declared or not files_of_tool(other))
            )
            if not is_taken and (
                files_of_tool(suite) or not any(_overlap(suite.folder, k.folder) for k in known)
            ):
                yield suite

    def _only_configured(self, known: list[Suite]) -> Iterator[Suite]:
        """pytest may find tests where no name gives them away, such as doctests."""
        taken = [suite.folder for suite in known if suite.framework in (*FOR_PYTHON, "command")]
        places = map(posixpath.split, self.snapshot.files)
        for folder in sorted({folder for folder, name in places if name in PYTEST_SECTIONS}):
            is_free = not any(_overlap(each, folder) for each in taken)
            if is_free and self._has_pytest_config(folder) and not is_fixture(f"{folder}/"):
                yield self._detected_suite(folder, "pytest")

    def assign(self, paths: list[str]) -> dict[str, Suite | None]:
        self.snapshot.texts(paths)
        claims = [(suite, glob_matcher(suite.tests)) for suite in self.declared if suite.tests]
        return {
            path: next((suite for suite, claimed in claims if claimed(path)), None) or self._suite_of(path)
            for path in paths
        }

    def _suite_of(self, path: str) -> Suite | None:
        detected = self._detect(path)
        around = [suite for suite in self.declared if not suite.tests and is_within(path, suite.folder)]
        around.sort(key=lambda suite: -len(suite.folder))
        kind = self._python_or_script(path, detected)
        for accepted in ([detected.framework] if detected else [], kind, ["command"]):
            if suite := next((suite for suite in around if suite.framework in accepted), None):
                return suite
        if detected or re.search(CYPRESS, self.snapshot.text(path) or ""):
            return detected
        return next((suite for suite in self._commands if bears_on(suite, path)), None)

    def _python_or_script(self, path: str, detected: Suite | None) -> list[str]:
        """Frameworks that could run the file, if an owner says so."""
        if path.endswith(".py"):
            return FOR_PYTHON
        if path.endswith(".go"):
            return ["go"]
        imported = self._imported(path)
        return [] if imported is None else [imported] if imported else [] if detected else WITH_GLOBALS

    def _completed(self, suite: Suite) -> Suite:
        if suite.junit:
            return suite.model_copy(update={"framework": "command"})
        claimed = glob_matcher(suite.tests or ["*"])
        paths = [path for path in self.snapshot.files if is_within(path, suite.folder) and claimed(path)]
        # Mocha's and Node's tests may be told only by their folder.
        specs = [*filter(is_spec, paths)] or [p for p in paths if in_spec_folder(p) and is_test_code(p)]
        self.snapshot.texts(specs)
        found = {detected.framework: detected for detected in map(self._detect, specs) if detected}
        if len(found) != 1:
            seen = (
                f"it holds {' and '.join(sorted(map(str, found)))} tests"
                if found
                else "no test there tells it"
            )
            raise InputError(f"review.yml: give the suite {suite.name!r} a `framework`, since {seen}.")
        return suite.model_copy(update={"framework": next(iter(found))})

    def _detect(self, path: str) -> Suite | None:
        place = self._place(path)
        return self._detected_suite(*place) if place else None

    def _place(self, path: str) -> tuple[str, FrameworkName] | None:
        if path.endswith(".go"):
            module = self._nearest(path, "go.mod")
            return None if module is None else (module, "go")
        return self._python_place(path) if path.endswith(".py") else self._script_place(path)

    def _nearest(self, path: str, name: str) -> str | None:
        folders = folders_up(posixpath.dirname(path))
        return next((folder for folder in folders if join(folder, name) in self.snapshot.files), None)

    def _detected_suite(self, folder: str, framework: FrameworkName) -> Suite:
        if (folder, framework) not in self._detected:
            name = join(folder, framework)
            name += " (detected)" if any(suite.name == name for suite in self._given) else ""
            suite = DetectedSuite(name=name, folder=folder, framework=framework)
            self._detected[folder, framework] = complete(suite, self.snapshot)
        return self._detected[folder, framework]

    def _python_place(self, path: str) -> tuple[str, FrameworkName]:
        """What the project runs outweighs what its files suggest, if that tool can run the file."""
        folder, framework = guess = self._python_guess(path)
        able = ["pytest"] if re.search(NEEDS_PYTEST, self.snapshot.text(path) or "") else FOR_PYTHON
        if framework == "django" and not self._requires(folder, "pytest[-_]django"):
            able = ["django"]
        used = [
            (suite.folder, suite.framework)
            for suite in self._in_use
            if suite.framework and suite.framework in able
            if is_within(path, suite.folder) and len(suite.folder) >= len(folder)
        ]
        return min(used, key=lambda place: (-len(place[0]), place[1] != framework), default=guess)

    def _python_guess(self, path: str) -> tuple[str, FrameworkName]:
        files, text = self.snapshot.files, self.snapshot.text(path) or ""
        folders = list(folders_up(posixpath.dirname(path)))
        configured = next(filter(self._has_pytest_config, folders), None)
        django = next(filter(self._is_django, folders), None)
        if configured is not None and (django is None or len(configured) >= len(django)):
            return configured, "pytest"
        if django is not None:
            needs_pytest = re.search(NEEDS_PYTEST, text)
            if not needs_pytest and (configured is None or not self._requires(django, "pytest[-_]django")):
                return django, "django"
            return django if configured is None else configured, "pytest"
        markers = (*PROJECT_FILES, REQUIREMENT_FILES[2])
        projects = (
            f for f in folders if any(join(f, name) in files for name in markers) and not f.endswith("tests")
        )
        # By default pytest passes over such a name, and unittest finds it.
        is_unittests = re.search(ONLY_UNITTEST_FINDS, path) and not re.search(NEEDS_PYTEST, text)
        return next(projects, ""), "unittest" if is_unittests else "pytest"

    def _is_django(self, folder: str) -> bool:
        """Flask projects have a manage.py too."""
        text = self.snapshot.text(join(folder, "manage.py"))
        if text is None or "django" in text.lower():
            return text is not None
        return self._requires(folder, "django") or not ("flask" in text.lower() or self._requirements[folder])

    def _requires(self, folder: str, name: str) -> bool:
        if folder not in self._requirements:
            self._requirements[folder] = "\n".join(declared_dependencies(self.snapshot, folder).requirements)
        return bool(re.search(f"(?im)^{name}", self._requirements[folder]))

    def _has_pytest_config(self, folder: str) -> bool:
        texts = {name: self.snapshot.text(join(folder, name)) for name in PYTEST_SECTIONS}
        return any(text is not None and PYTEST_SECTIONS[name] in text for name, text in texts.items())

    def _imported(self, path: str) -> str | None:
        """Empty if the file does not say; None if it is for a tool that we do not drive."""
        if not re.search(r"\.[cm]?[jt]sx?$", path):
            return None
        text = self.snapshot.text(path) or ""
        return next((name for name, pattern in IMPORTS.items() if re.search(pattern, text)), "")

    def _script_place(self, path: str) -> tuple[str, FrameworkName] | None:
        imported = self._imported(path)
        if imported is None:
            return None
        folders = list(folders_up(posixpath.dirname(path)))
        # A file that imports only fixtures may be Playwright's: by its folder, or for want of another.
        is_e2e = re.search(r"(?:^|[/.])(?:e2e|playwright)[/.]", path)
        order = (["playwright"], WITH_GLOBALS) if is_e2e else (WITH_GLOBALS, ["playwright"])
        # `node --test` also runs a plain script of assertions.
        for wanted in [[imported]] if imported else [*order, ["node"]]:
            for strength in (2, 1):
                for folder in folders:
                    for framework, found in self._evidence(folder).items():
                        if framework in wanted and found >= strength:
                            return folder, framework
        launchers = (suite for suite in self._in_use if suite.framework == "command" and files_of_tool(suite))
        if imported == "node" and not any(bears_on(suite, path) for suite in launchers):
            return self._nearest(path, "package.json") or "", "node"
        return None

    def _evidence(self, folder: str) -> dict[FrameworkName, int]:
        """Strongest first: 3 for a tool that runs the tests, 2 for one that is set up, 1 for a dependency."""
        if folder not in self._packages:
            manifest = read_manifest(self.snapshot, join(folder, "package.json"))
            scripts = "\n".join(map(str, table(manifest, "scripts").values()))
            found = {}
            for name, packages in PACKAGES.items():
                configs = [
                    f"{name}.{kind}.{end}" for kind in ("config", "workspace") for end in CONFIG_SUFFIXES
                ]
                configs += MOCHA_CONFIGS if name == "mocha" else ()
                is_configured = (name != "node" and name in manifest) or any(
                    join(folder, c) in self.snapshot.files for c in configs
                )
                if any((suite.folder, suite.framework) == (folder, name) for suite in self._in_use):
                    found[name] = 3
                elif is_configured or re.search(rf"(?<![\w-]){IN_SCRIPT[name]}", scripts):
                    found[name] = 2
                elif not node_dependencies(manifest).keys().isdisjoint(packages):
                    found[name] = 1
            self._packages[folder] = dict(sorted(found.items(), key=lambda item: -item[1]))
        return self._packages[folder]


def _overlap(one: str, other: str) -> bool:
    return is_within(f"{one}/", other) or is_within(f"{other}/", one)
