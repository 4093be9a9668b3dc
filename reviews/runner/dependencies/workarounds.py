"""Runs a recipe, and gets past a failure as a developer would. Each way past is recorded and told."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.utils import canonicalize_name

from reviews.engine.limits import MB
from reviews.runner.dependencies.environments import Environment
from reviews.runner.dependencies.python import INSTALL, MODULE_OF_FRAMEWORK
from reviews.runner.dependencies.recipe import FILES, Recipe, Workaround
from reviews.runner.dependencies.registries import default_index
from reviews.runner.errors import Stopped
from reviews.runner.files import read_within, write_within
from reviews.runner.manifests import parse_manifest, table
from reviews.runner.output import Transcript
from reviews.runner.workspace import Workspace

MAX_WORKAROUNDS = 12
NAME, VERSION = r"(?P<name>[A-Za-z0-9][\w.-]*)", r"(?P<version>\d[\w.+!]*)"
MARKER = r"(?:\[[\w,.-]*\])?(?:\{[^}]*\})?"
# uv's words for one package that it cannot install, and ours. The project's own have a file: address.
PYTHON_FAILURES = {
    rf"Failed to (?:download and )?build `{NAME}=={VERSION}`": "it does not build here",
    rf"Failed to [a-z ]+ `{NAME} @ (?:git\+|http)[^`]*`": "it could not be fetched",
    rf"Distribution `{NAME}=={VERSION} @ [^`]*` can't be installed": "it has no wheel for this Python",
    rf"{NAME}{MARKER}=={VERSION} has no (?:usable )?wheels": "it has no wheel for this Python",
    rf"Because {NAME} was not found in the package registry": "the index does not have it",
    rf"there is no version of {NAME}{MARKER}==\S+": "the index does not have that version",
}
BINARY_TWINS = {"psycopg2": "psycopg2-binary", "psycopg-c": "psycopg-binary"}
# Notes are published, so a cause is in our words and never a line of output.
CAUSES = {
    r"pkg-config|\b(?:curl-|pg_|mysql_)config\b|\.h: No such file": "it needs a system library's headers",
    r"\b403\b|ENOTFOUND|EAI_AGAIN|ECONNRE|tunnel|[Pp]roxy": "it downloads from a host that it cannot reach",
}
UNREACHABLE = r"\b502\b|Bad Gateway|tunnel(?:ing socket| error)|ENOTFOUND|EAI_AGAIN|error sending request"
PEER_CONFLICT = r"ERESOLVE|ERR_PNPM_PEER_DEP_ISSUES|Missing: \S+ from lock file"
STALE_LOCKFILE = (
    r"are in sync|ERR_PNPM_(?:OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH)|lockfile needs to be updated"
    r"|YN0028|lockfile had changes"
)
FAILED_SCRIPT = r"command sh -c|ELIFECYCLE|Command failed|YN0009|script from \S+ exited"
UNFROZEN = {
    "npm ci": "npm install",
    "pnpm install --frozen-lockfile": "pnpm install --no-frozen-lockfile",
    " --frozen-lockfile": "",
    "--immutable": "--no-immutable",
}
PACKAGE = r"(?:@\w[\w.-]*/)?\w[\w.-]*"


class Installation:
    """`is_excused` tells whether a failure may be worked around: one that a change brings may not."""

    def __init__(
        self,
        workspace: Workspace,
        recipe: Recipe,
        env: Mapping[str, str],
        tools: str,
        is_excused: Callable[[str], bool],
    ) -> None:
        self.workspace, self.recipe, self.tools, self.is_excused = workspace, recipe, tools, is_excused
        self.env = {**env, "LOCALDOST_FILES": workspace.scratch}
        self.workarounds: dict[str, Workaround] = {}
        self._output = ""
        self._versions: dict[str, str] = {}  # of the packages left out, where another version may do

    def run(self, last_steps: Sequence[str] = ()) -> list[Workaround]:
        self._write(dict(self.recipe.files))
        while stopped := self._try([*self.recipe.steps, *last_steps]):
            mend = {"python": self._mend_python, "node": self._mend_node}.get(self.recipe.kind)
            if not mend or len(self.workarounds) >= MAX_WORKAROUNDS or not mend():
                raise stopped
        if self.recipe.kind == "python":
            self._substitute()
        if "scripts" in self.workarounds:
            self._run_scripts()
        return list(self.workarounds.values())

    def _try(self, steps: Sequence[str]) -> Stopped | None:
        workspace, log = self.workspace, self.workspace.log
        machines = (default_index().rstrip("/"),) if self.recipe.indexes else ()
        own = [url for url in self.recipe.indexes if url.rstrip("/") not in machines]
        # An index of the project's may hold old copies of public packages too.
        indexes = {"UV_INDEX": " ".join(own), "UV_INDEX_STRATEGY": "unsafe-first-match"} if own else {}
        workspace.log = Transcript()
        try:
            placed = [(self.recipe.folder, step) for step in steps]
            workspace.run_online(placed, "Installing", "could_not_install", self.env | indexes, self.tools)
        except Stopped as stopped:
            if type(stopped) is not Stopped or stopped.outcome != "could_not_install":
                raise
            return stopped
        finally:
            self._output, workspace.log = str(workspace.log), log
            for line in self._output.split("\n"):
                log.add(line)
        return None

    def _write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            write_within(self.workspace.scratch, name, text.encode(errors="replace"))

    def _accept(self, workaround: Workaround) -> bool:
        if workaround.subject in self.workarounds or not self.is_excused(workaround.subject):
            return False
        self.workarounds[workaround.subject] = workaround
        return True

    def _accept_machines_registry(self) -> bool:
        note = "A registry that the project names could not be reached, so this machine's was used."
        # With no sandbox, a public package with a private one's name must not get to run.
        is_safe = self.workspace.context.sandbox.isolates
        return bool(is_safe and re.search(UNREACHABLE, self._output)) and self._accept(
            Workaround("registry", note)
        )

    def _mend_python(self) -> bool:
        words = " ".join(re.sub("[│├╰─▶×]", " ", self._output).split())
        for pattern, cause in PYTHON_FAILURES.items():
            if found := re.search(pattern, words):
                return self._leave_out(found, _cause(words[found.end() :], cause))
        if not self.recipe.indexes or not self._accept_machines_registry():
            return False
        self._write({"locked.txt": dict(self.recipe.files).get("hashed.txt", "")})
        self.recipe = replace(self.recipe, indexes=())
        return True

    def _leave_out(self, found: re.Match[str], cause: str) -> bool:
        name = canonicalize_name(found["name"])
        note = f"{name} was not installed: {cause}. Tests that need it cannot run."
        if name in MODULE_OF_FRAMEWORK.values() or not self._accept(Workaround(found[0], note, name, cause)):
            return False
        self._versions[found[0]] = found.groupdict().get("version", "")
        names = [each.left_out for each in self.workarounds.values() if each.left_out]
        self._write({"left-out.txt": "\n".join(names)})
        self.env["UV_EXCLUDE"] = f"{self.workspace.scratch}/left-out.txt"
        self.env["LOCALDOST_WITHOUT"] = " ".join(f"--no-install-package={name}" for name in names)
        return True

    def _substitute(self) -> None:
        """Wheels stand in for what does not build, and change no other package's version."""
        environment = Environment(f"{self.tools}/venv")
        before = environment.versions()
        wanted = {s: _stand_ins(self.workarounds[s].left_out, v) for s, v in self._versions.items() if v}
        install = f"{INSTALL} --no-config --only-binary :all: -c {FILES}/installed.txt"
        steps = [" || ".join([*(f"{install} {each}" for each in tries), "true"]) for tries in wanted.values()]
        if "psycopg" in before and not before.keys() & {"psycopg-binary", "psycopg-c"}:
            steps.append(f"python -I -c 'import psycopg' 2>/dev/null || {install} 'psycopg[binary]' || true")
        if not steps:
            return
        self._write({"installed.txt": "\n".join(map("==".join, before.items())), "left-out.txt": ""})
        self._try(steps)
        added = {
            n: v for n, v in environment.versions().items() if n not in before and re.fullmatch(VERSION, v)
        }
        for subject in wanted:
            _, _, name, cause = self.workarounds[subject]
            if used := next((each for each in (BINARY_TWINS.get(name), name) if each in added), None):
                note = f"{used} {added.pop(used)} was installed in place of {name} {self._versions[subject]}"
                self.workarounds[subject] = Workaround(subject, f"{note}: {cause}.")
        if "psycopg-binary" in added:
            self.workarounds["libpq"] = Workaround(
                "libpq", "psycopg-binary was added: psycopg found no libpq."
            )

    def _mend_node(self) -> bool:
        [step], manager, output = self.recipe.steps, self.recipe.manager, self._output
        peers = Workaround("peers", "Peer dependencies conflict, so they were installed without that check.")
        stale = Workaround(
            "lockfile", "The lockfile is out of step with package.json, so versions may differ."
        )
        scripts = Workaround("scripts", "An install script failed, so each package's was run by itself.")
        if re.search(FAILED_SCRIPT, output) and self._accept(scripts):
            step += " --mode=skip-build" if "immutable" in step else " --ignore-scripts"
        elif re.search(PEER_CONFLICT, output) and self._accept(peers):
            step += " --legacy-peer-deps" if manager == "npm" else " --no-strict-peer-dependencies"
        elif re.search(STALE_LOCKFILE, output) and self._accept(stale):
            if "ERESOLVE" not in str(self.workspace.log) and "peers" in self.workarounds:
                # What the lockfile lacked was no peer. Without the flag, peers are installed as usual.
                step = step.replace(" --legacy-peer-deps", "")
                self.workarounds["peers"] = peers._replace(note="")
            for frozen, free in UNFROZEN.items():
                step = step.replace(frozen, free)
        elif manager in ("npm", "yarn") and self._accept_machines_registry():
            self._use_machines_registry()
        else:
            return False
        self.recipe = replace(self.recipe, steps=(step,))
        return True

    def _use_machines_registry(self) -> None:
        """The lockfile's checksums still decide what is installed."""
        self.env["npm_config_replace_registry_host"] = "always"
        registry = self.workspace.context.registries.variables.get("npm_config_registry", "").rstrip("/")
        path = os.path.join(self.recipe.folder, "yarn.lock")
        if registry and (lock := read_within(self.workspace.root, path, 64 * MB)):
            host = rf'(?<=resolved ")https?://[^/"]+(?=/{PACKAGE}/-/)'.encode()
            write_within(self.workspace.root, path, re.sub(host, lambda _: registry.encode(), lock))

    def _run_scripts(self) -> None:
        """One package at a time, so that one which fails does not stop the rest."""
        rebuild = "pnpm rebuild --recursive" if self.recipe.manager == "pnpm" else "npm rebuild"
        packages = dict(sorted(_with_scripts(self.workspace.root, self.recipe.folder)))
        self._try([f"{rebuild} {name} || echo Left out: {name}" for name in packages])
        for part in re.split(r"(?m)^\$ (?=p?npm rebuild)", self._output):
            for name in set(re.findall(r"(?m)^Left out: (\S+)$", part)) & packages.keys():
                cause = _cause(part, "its install script fails here")
                note = f"{name} was not fully installed: {cause}. Tests that need it cannot run."
                if not self._accept(Workaround(f"{name}@{packages[name]}", note, name, cause)):
                    raise Stopped("could_not_install", f"This change's {name} did not install: {cause}.")


def _cause(output: str, otherwise: str) -> str:
    return next((cause for pattern, cause in CAUSES.items() if re.search(pattern, output)), otherwise)


def _stand_ins(name: str, version: str) -> list[str]:
    """The same version of a binary twin, or the next that has a wheel, or the last of this major version."""
    twin, version = BINARY_TWINS.get(name, name), version.partition("+")[0]
    later, earlier = f"{twin}>={version}", f"{twin}<{version},>={version.partition('.')[0]}"
    return [f"--resolution lowest-direct {shlex.quote(later)}", shlex.quote(earlier)]


def _with_scripts(root: str, folder: str) -> Iterator[tuple[str, str]]:
    """The name and version of each installed package that has an install script."""
    for parent, _, names in os.walk(os.path.join(root, folder)):
        if "package.json" in names and re.search(rf"/node_modules/{PACKAGE}$", parent):
            manifest = parse_manifest(read_within(root, f"{parent}/package.json", MB))
            name, scripts = str(manifest.get("name")), table(manifest, "scripts").keys()
            has_script = "binding.gyp" in names or scripts & {"preinstall", "install", "postinstall"}
            if has_script and re.fullmatch(PACKAGE, name):
                yield name, str(manifest.get("version"))
