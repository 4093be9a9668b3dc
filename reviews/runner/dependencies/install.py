"""Gives a workspace its dependencies: from a working tree, from the cache, or by installing them."""

import os
import platform
import re
import shutil
import sys
from dataclasses import replace

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.repos.scratch import remove_tree, removed_if_killed
from reviews.runner.dependencies.cache import Entry, cache_key
from reviews.runner.dependencies.environments import Environment, fits, local_environments
from reviews.runner.dependencies.node import (
    install_root,
    lifecycle_steps,
    local_node_modules,
    node_inputs,
    node_recipes,
)
from reviews.runner.dependencies.python import (
    NEW_ENVIRONMENT,
    declared_dependencies,
    find_uv,
    python_inputs,
    python_recipe,
)
from reviews.runner.dependencies.recipe import Recipe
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
        self.uv = find_uv() if self.on_host and "Python" in self.languages else None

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
        if "Python" in self.languages and self.on_host and (entry := Entry.find(self._python_key())):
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

    def fill_cache(self, recipe: Recipe) -> None:
        self._choose_runtimes()
        for tool in self._recipes(self.snapshot):
            if tool.kind == "tool" and recipe.kind == "node":
                self._provide(tool)
        self._run(recipe)

    def _recipes(self, snapshot: Snapshot) -> list[Recipe]:
        recipes = node_recipes(snapshot, self.suite.folder) if "Node" in self.languages else []
        if self.suite.setup:
            return [*recipes[:-1], self._setup_recipe()]
        if "Python" in self.languages:
            declared = declared_dependencies(snapshot, self.suite.folder)
            recipes.append(python_recipe(snapshot, declared, self.suite.framework or "", bool(self.uv)))
        return recipes

    def _choose_runtimes(self) -> None:
        workspace = self.workspace
        self.runtimes = provide_runtimes(workspace, self.suite, self.languages)
        if self.uv:
            workspace.readable.append(self.uv)
            workspace.path.append(os.path.dirname(self.uv))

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
        declared = declared_dependencies(self.snapshot, self.suite.folder)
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
                workspace.borrow(os.path.realpath(os.path.join(self.local, folder)), folder)
        else:
            self.context.note(recipe.note)
            entry = self._cached(recipe)
            if not entry:
                entry = self._run(recipe)
                self._attach(entry, entry.restore(workspace) if entry.is_ready else workspace.root)
                return
            self._attach(entry, entry.restore(workspace))
        root = install_root(self.snapshot, self.suite.folder)
        if root is not None and recipe.kind in ("node", "setup") and "Node" in self.languages:
            workspace.pending_steps += lifecycle_steps(self.snapshot, root)

    def _cached(self, recipe: Recipe) -> Entry | None:
        """The head may read what the base installed. Nothing ever reads what another change installed."""
        context, workspace = self.context, self.workspace
        for scope in dict.fromkeys((workspace.scope, context.scope_of("base"))):
            if entry := Entry.find(self._key(recipe, scope)):
                context.say("Using cached dependencies")
                return entry
        if (
            workspace.side == "base"
            or recipe not in self._recipes(context.change.base)
            or recipe.kind == "setup"
        ):
            return None
        # Installing from the base's own files serves the base too, and every other change to it.
        with Workspace(context, "base", workspace.log) as base:
            try:
                Installer(base, self.suite).fill_cache(recipe)
            except Stopped as stopped:
                if stopped.outcome == "timed_out":
                    raise
                return None  # the change may be what mends it
        return Entry.find(self._key(recipe, base.scope))

    def _key(self, recipe: Recipe, scope: str) -> str:
        machine = (self.context.sandbox.name, sys.platform, platform.machine(), self.workspace.image)
        settings = (sorted(self.runtimes.items()), sorted(self.suite.env.items()))
        return cache_key(self.context.git.folder, scope, machine, settings, replace(recipe, note=""))

    def _run(self, recipe: Recipe) -> Entry:
        workspace = self.workspace
        self.context.say("Installing dependencies")
        entry = Entry.create(self._key(recipe, workspace.scope))
        python = self.runtimes.get("Python")
        variables = {
            "LOCALDOST_TOOLS": entry.tools,
            "LOCALDOST_RUNTIME": python.executable if python else "python3",
        }
        variables |= dict.fromkeys(("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"), f"{entry.tools}/venv")
        variables["UV_PYTHON"] = f"{entry.tools}/venv/bin/python"
        before = set(workspace.added_paths())
        if self.context.sandbox.isolates:
            give_to_nobody(entry.tools)
        steps = [(recipe.folder, step) for step in recipe.steps]
        try:
            with removed_if_killed(str(entry.folder)):
                env = self.suite.env | variables
                workspace.run_online(steps, "Installing", "could_not_install", env, tools=entry.tools)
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
            entry.publish(workspace.root, kept if recipe.kind == "python" else dependencies)
        return entry

    def _attach(self, entry: Entry, origin: str) -> None:
        self.workspace.readable.append(entry.tools)
        self.workspace.path[:0] = [f"{entry.tools}/venv/bin", f"{entry.tools}/node_modules/.bin"]
        self.workspace.python_path += Environment(f"{entry.tools}/venv").own_source_folders(
            origin, self.snapshot
        )
