"""Gives a workspace its dependencies: from a working tree, from the cache, or by installing them."""

import os
import platform
import re
import shutil
import sys
from dataclasses import replace
from functools import cache

from uv import find_uv_bin

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.repos.scratch import remove_tree, removed_if_killed
from reviews.runner.context import Side
from reviews.runner.dependencies.cache import Entry, cache_key
from reviews.runner.dependencies.environments import Environment, fits, local_environments
from reviews.runner.dependencies.go import allow_go_proxies, go_recipes, use_modules
from reviews.runner.dependencies.node import (
    install_root,
    lifecycle_steps,
    local_node_modules,
    node_inputs,
    node_recipes,
)
from reviews.runner.dependencies.owned_copies import lendable
from reviews.runner.dependencies.python import (
    MODULE_OF_FRAMEWORK,
    NEW_ENVIRONMENT,
    UV_IN_A_CONTAINER,
    declared_dependencies,
    last_steps,
    python_inputs,
    python_recipe,
)
from reviews.runner.dependencies.recipe import Recipe
from reviews.runner.dependencies.registries import trusted_indexes
from reviews.runner.dependencies.workarounds import Installation
from reviews.runner.errors import Stopped
from reviews.runner.files import give_to_nobody
from reviews.runner.manifests import folders_up, join
from reviews.runner.runtimes import languages_of, provide_runtimes, wanted_runtime
from reviews.runner.toolchain import (
    Language,
    Runtime,
    Wanted,
    find_runtime,
    mismatch,
    satisfies,
)
from reviews.runner.workspace import Workspace

NEEDS_NEWER_PYTHON = r"(?:depends\s+on|not\s+satisfy|[Rr]equires)[\s-]+Python\s*(>=\s*3\.\d+)"
LOCKFILE = r"[.-]lock(?:\.\w+)?$|(?:^|/)(?:go\.(?:mod|sum)|Gemfile|pom\.xml|Makefile)$"
DEPENDENCY_FOLDER = r"(?:^|/)(?:node_modules|vendor|\.bundle|[^/]*\.egg-info)$"
BY_PRODUCT = r"(?:^|/)(?:__pycache__|\.yarn|\.husky/_|\.yarn/[^/]*|package-lock\.json|uv\.lock)$"
# An install gets only these of a suite's variables, so that no other calls for a new one.
FOR_COMPILERS = r"CC|CXX|(?:C|CXX|CPP|LD)FLAGS|PKG_CONFIG\w*|CMAKE_\w+|\w+_(?:CFLAGS|LDFLAGS|MIRROR)"
INSTALL_SETTINGS = {
    "python": rf"{FOR_COMPILERS}|(?:PIP|UV|POETRY|SETUPTOOLS|CARGO|PYCURL|GDAL)_\w+|\w+_EXTENSIONS",
    "node": rf"{FOR_COMPILERS}|(?i:P?NPM_CONFIG|YARN|BUN)_\w+|\w+_(?:BINAR|DOWNLOAD|INSTALL|POSTINSTALL)\w*",
    "go": r"GO(?:PROXY|PRIVATE|NOPROXY|NOSUMDB|SUMDB|INSECURE|WORK)",
    "tool": r"(?i:NPM_CONFIG)_\w+",
    "setup": r".*",
}


class Installer:
    def __init__(self, workspace: Workspace, suite: Suite) -> None:
        self.workspace = workspace
        self.suite = suite
        self.context = workspace.context
        self.snapshot = workspace.snapshot
        self.on_host = self.context.sandbox.uses_host_tools
        self.local = self.context.options.local_path if self.on_host and not suite.setup else None
        self.languages = languages_of(suite, self.snapshot)
        self.runtimes: dict[Language, Runtime] = {}
        self.left_out: list[str] = []

    def install(self) -> None:
        self._recall_python()
        try:
            self._install()
        except Stopped:
            # A repository that names no Python may still depend on a package that needs a newer one.
            needed = re.findall(NEEDS_NEWER_PYTHON, str(self.workspace.log))
            wanted = Wanted(needed[-1], "A dependency") if needed else None
            runtime = (
                wanted
                and not wanted_runtime(self.workspace, self.suite, "Python")
                and self.on_host
                and find_runtime("Python", wanted)
            )
            if not runtime or runtime == self.runtimes.get("Python"):
                raise
            self.context.newer_python[self.suite.name] = wanted
            self._install()
            entry = Entry.create(self._python_key())
            (entry.folder / "python").write_text(needed[-1])
            entry.publish(self.workspace.root, [])

    def _recall_python(self) -> None:
        """Spares each later run the install that fails."""
        if (
            "Python" in self.languages
            and self.on_host
            and (entry := next(Entry.find(self._python_key()), None))
        ):
            os.utime(entry.folder)
            self.context.newer_python[self.suite.name] = Wanted(
                (entry.folder / "python").read_text(), "A dependency"
            )

    def _python_key(self) -> str:
        inputs = python_inputs(self.snapshot, "")
        return cache_key("python", self.context.git.folder, self.suite.folder, self.suite.setup, inputs)

    def _install(self) -> None:
        self._choose_runtimes()
        for recipe in self._recipes(self.snapshot):
            if recipe.kind != "python" or not self._reuse_environment():
                self._provide(recipe)
        root = self.workspace.root
        self.workspace.path[:0] = [
            f"{root}/{join(up, 'node_modules/.bin')}" for up in folders_up(self.suite.folder)
        ]
        if not os.path.exists(f"{root}/{join(self.suite.folder, 'src')}/__init__.py"):
            self.workspace.python_path.append(join(self.suite.folder, "src"))
        for language, runtime in self.runtimes.items():
            self.context.note(
                mismatch(language, wanted_runtime(self.workspace, self.suite, language), runtime)
            )

    def _on_base(self, recipe: Recipe) -> Entry | None:
        """What the base's own files install for the same purpose. It serves every change to that base."""
        recipes = self._recipes(self.context.change.base)
        alike = [each for each in recipes if each.kind == recipe.kind]
        if not alike:
            return None
        with Workspace(self.context, "base", self.workspace.log) as workspace:
            base, wanted = Installer(workspace, self.suite), recipe if recipe in alike else alike[0]
            try:
                base._choose_runtimes()
                for tool in recipes[: recipes.index(wanted)]:
                    if tool.kind == "tool":
                        base._provide(tool)
                return base._find(wanted, "base") or base._run(wanted)
            except Stopped as stopped:
                if stopped.outcome == "timed_out":
                    raise
                return None  # the change may be what mends it

    def _recipes(self, snapshot: Snapshot) -> list[Recipe]:
        folder, isolates = self.suite.folder, self.context.sandbox.isolates
        recipes = node_recipes(snapshot, folder) if "Node" in self.languages else []
        if self.suite.setup:
            recipes[-1:] = [self._setup_recipe()]
        elif "Python" in self.languages:
            declared = declared_dependencies(snapshot, folder, self.suite.requirements)
            recipes += [] if self.on_host else [UV_IN_A_CONTAINER]
            recipes.append(python_recipe(snapshot, declared, folder, not isolates))
        # With no sandbox, Go has the user's own module cache.
        return recipes + (go_recipes(snapshot, folder) if "Go" in self.languages and isolates else [])

    def _choose_runtimes(self) -> None:
        workspace = self.workspace
        self.runtimes = provide_runtimes(workspace, self.suite, self.languages)
        # In a folder of its own, since the programs beside it are localdost's.
        folder = f"{workspace.support}/uv"
        if self.on_host and "Python" in self.languages and not os.path.exists(folder):
            program = os.path.realpath(find_uv_bin())
            os.mkdir(folder)
            os.chmod(folder, 0o755)
            os.symlink(program, f"{folder}/uv")
            workspace.readable.append(program)
            workspace.path.append(folder)

    def _setup_recipe(self) -> Recipe:
        files, command = self.snapshot.files, " ".join(self.suite.setup)
        named = {os.path.normpath(join(self.suite.folder, word)) for word in re.findall(r"[\w./-]+", command)}
        others = tuple(
            (path, blob) for path, blob in files.items() if path in named or re.search(LOCKFILE, path)
        )
        inputs = node_inputs(self.snapshot, "") + python_inputs(self.snapshot, "") + others
        environment = [NEW_ENVIRONMENT] if "Python" in self.languages else []
        return Recipe("setup", self.suite.folder, (*environment, *self.suite.setup), inputs)

    def _reuse_environment(self) -> bool:
        declared = declared_dependencies(self.snapshot, self.suite.folder, self.suite.requirements)
        wanted = wanted_runtime(self.workspace, self.suite, "Python")
        head = self.context.change.head
        candidates = [*local_environments(head, self.local, self.suite.folder)] if self.local else []
        declares_nothing = not (declared.requirements or declared.lockfile or declared.is_package)
        if self.on_host and (declares_nothing or not self.context.sandbox.isolates):
            on_path = os.path.dirname(os.path.dirname(shutil.which("python3") or sys.executable))
            machines = (Environment(os.path.realpath(prefix)) for prefix in (on_path, sys.prefix))
            candidates += [e for e in machines if not wanted or satisfies(e.runtime.version, wanted.versions)]
        for environment in candidates:
            if fits(environment, self.snapshot, declared, self.suite.framework or ""):
                self.context.say("Using Python packages that are already installed")
                self.runtimes["Python"] = environment.runtime
                self.workspace.readable += environment.folders()
                self.workspace.path.insert(0, f"{environment.prefix}/bin")
                if self.local:
                    self.workspace.python_path += environment.own_source_folders(
                        os.path.realpath(self.local), self.snapshot
                    )
                return True
        return False

    def _provide(self, recipe: Recipe) -> None:
        workspace = self.workspace
        folders = (
            local_node_modules(self.snapshot, recipe, self.local)
            if recipe.kind == "node" and self.local
            else None
        )
        if self.local and folders is not None:
            self.context.say("Using the working tree's node_modules" if folders else "Nothing to install")
            for folder in folders:
                source = os.path.realpath(os.path.join(self.local, folder))
                workspace.borrow(lendable(workspace, source), folder)
        else:
            self.context.note(recipe.note)
            cached = self._cached(recipe)
            entry = cached or self._run(recipe)
            self._attach(recipe, entry)
            if not cached and recipe.kind == "setup":
                return
        root = install_root(self.snapshot, self.suite.folder)
        if root is not None and recipe.kind in ("node", "setup") and "Node" in self.languages:
            workspace.pending_steps += lifecycle_steps(self.snapshot, root, self.left_out)

    def _cached(self, recipe: Recipe) -> Entry | None:
        """The head may read what the base installed. Nothing ever reads what another change installed."""
        side = self.workspace.side
        if entry := self._find(recipe, side) or (self._find(recipe, "base") if side == "head" else None):
            self.context.say("Using cached dependencies")
            return entry
        if side == "base" or recipe.kind == "setup" or recipe not in self._recipes(self.context.change.base):
            return None
        # The base may have asked for another runtime, and then its entry has another key.
        return self._on_base(recipe) and self._find(recipe, "base")

    def _find(self, recipe: Recipe, side: Side) -> Entry | None:
        module = MODULE_OF_FRAMEWORK.get(self.suite.framework or "") if recipe.kind == "python" else None
        for entry in Entry.find(self._key(recipe, side)):
            has_framework = not module or module in Environment(f"{entry.tools}/venv").versions()
            if has_framework and (side == "head" or self._serves_base(entry)):
                return entry
        return None

    def _serves_base(self, entry: Entry) -> bool:
        """A base that is given as a commit shares the installs of its own history."""
        commit = self.context.change.base.commit
        if self.context.options.base_scope or entry.commit == commit:
            return True
        return self.context.git.ask("merge-base", entry.commit, commit) == entry.commit

    def _key(self, recipe: Recipe, side: Side) -> str:
        context, options = self.context, self.context.options
        scope = context.scope_of(side) if side == "head" or options.base_scope else "base"
        machine = (context.sandbox.name, sys.platform, platform.machine(), options.allowed_hosts)
        language = {"tool": "node"}.get(recipe.kind, recipe.kind)
        runtimes = [each for each in sorted(self.runtimes.items()) if language in (each[0].lower(), "setup")]
        settings = (runtimes if self.on_host else self.workspace.image, self._settings(recipe))
        return cache_key(context.git.folder, scope, machine, settings, replace(recipe, note=""))

    def _settings(self, recipe: Recipe) -> dict[str, str]:
        variables = sorted(self.suite.env.items())
        return {name: value for name, value in variables if re.fullmatch(INSTALL_SETTINGS[recipe.kind], name)}

    def _variables(self, recipe: Recipe, tools: str) -> dict[str, str]:
        python, node = self.runtimes.get("Python"), self.runtimes.get("Node")
        variables = {} if self.context.sandbox.isolates else trusted_indexes()
        # node-gyp would otherwise download the headers.
        prefix = os.path.dirname(os.path.dirname(node.executable)) if node else "/usr/local"
        if os.path.isfile(f"{prefix}/include/node/node.h") if node else self.workspace.image[:5] == "node:":
            variables["npm_config_nodedir"] = prefix
        if recipe.kind == "go":
            variables |= allow_go_proxies(self.workspace, self.runtimes.get("Go"), tools)
        return {
            **variables,
            **self._settings(recipe),
            **dict.fromkeys(("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"), f"{tools}/venv"),
            "UV_PYTHON": f"{tools}/venv/bin/python",
            "LOCALDOST_TOOLS": tools,
            "LOCALDOST_RUNTIME": python.executable if python else "python3",
        }

    def _run(self, recipe: Recipe) -> Entry:
        workspace = self.workspace

        @cache
        def failures_on_base() -> list[str]:
            on_base = self._on_base(recipe)
            return [each.subject for each in on_base.workarounds] if on_base else []

        def is_excused(subject: str) -> bool:
            return workspace.side == "base" or subject in failures_on_base()

        self.context.say("Installing dependencies")
        entry = Entry.create(self._key(recipe, workspace.side))
        before = set(workspace.added_paths())
        if self.context.sandbox.isolates:
            give_to_nobody(entry.tools)
        try:
            with removed_if_killed(str(entry.folder)):
                env = self._variables(recipe, entry.tools)
                last = last_steps(self.suite.framework or "") if recipe.kind == "python" else []
                workarounds = Installation(workspace, recipe, env, entry.tools, is_excused).run(last)
        except BaseException:
            remove_tree(str(entry.folder))
            raise
        added = [
            path for path in workspace.added_paths() if path not in before and not re.search(BY_PRODUCT, path)
        ]
        dependencies = [path for path in added if re.search(DEPENDENCY_FOLDER, path)]
        if recipe.kind == "setup" and dependencies != added:
            workspace.cleanup.enter_context(removed_if_killed(str(entry.folder)))
            workspace.cleanup.callback(remove_tree, str(entry.folder))
            self.context.note(
                f"The setup of {self.suite.name} writes more than dependencies into the checkout, "
                "so it is not cached. Move that part to `build`."
            )
        else:
            # A Python package's build leaves a version file or compiled modules beside its source.
            kept = [path for path in added if os.path.basename(path) != "build"]
            paths = kept if recipe.kind == "python" else dependencies
            entry.publish(workspace.root, paths, self.snapshot.commit, workarounds)
        return entry

    def _attach(self, recipe: Recipe, entry: Entry) -> None:
        origin = entry.restore(self.workspace) if entry.is_ready else self.workspace.root
        for workaround in entry.workarounds if entry.is_ready else ():
            self.context.note(workaround.note)
            if workaround.left_out:
                self.left_out.append(workaround.left_out)
                self.context.left_out_packages[workaround.left_out] = workaround.cause
        if recipe.kind == "go":
            use_modules(self.workspace, entry.tools)
        self.workspace.readable.append(entry.tools)
        self.workspace.path[:0] = [
            f"{entry.tools}/{name}" for name in ("venv/bin", "node_modules/.bin", "bin")
        ]
        self.workspace.python_path += Environment(f"{entry.tools}/venv").own_source_folders(
            origin, self.snapshot
        )
