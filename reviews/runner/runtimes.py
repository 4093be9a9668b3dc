"""The runtimes that a suite needs, in its workspace."""

import os
import re
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.runner.downloads import NotDownloaded, download, keep
from reviews.runner.engines import needed_node
from reviews.runner.errors import Stopped
from reviews.runner.manifests import folders_up, join
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.sandbox.plan import SYSTEM_PATH
from reviews.runner.toolchain import (
    EXECUTABLES,
    Language,
    Runtime,
    Wanted,
    combine,
    find_runtime,
    image_for,
    installation_folders,
    mismatch,
    satisfies,
    version_files,
)
from reviews.runner.workspace import Workspace

LANGUAGE_OF_FRAMEWORK: dict[str, Language] = {
    **dict.fromkeys(("pytest", "django", "unittest"), "Python"),
    **dict.fromkeys(("playwright", "vitest", "jest", "mocha", "node"), "Node"),
    "go": "Go",
}
PROGRAMS: dict[Language, str] = {
    "Python": r"\b(?:python[\d.]*|pip3?|uv|poetry|pytest|[nt]ox|manage\.py|uvicorn|gunicorn|flask|alembic)\b",
    "Node": r"\b(?:node|npm|npx|pnpm|yarn|mocha|cypress|vite|tsc)\b",
    "Go": r"(?<![\w./-])(?:go (?:test|build|run|generate|mod|vet|install|tool)|gotestsum)\b",
}
MANIFESTS: dict[Language, tuple[str, ...]] = {
    "Python": ("pyproject.toml", "setup.py", "requirements.txt"),
    "Node": ("package.json",),
    "Go": ("go.mod",),
}


def languages_of(suite: Suite, snapshot: Snapshot) -> list[Language]:
    """The framework's own, and any other that a step names, as when Playwright starts a Django app."""
    text = _commands(suite)
    if suite.framework == "playwright":
        stem = join(suite.folder, suite.config or "playwright.config.")
        configs = snapshot.texts(path for path in snapshot.files if path.startswith(stem))
        text += "\n".join(re.findall(r"command\s*:.*", "\n".join(configs.values())))
    own = LANGUAGE_OF_FRAMEWORK.get(suite.framework or "")
    named = [language for language, words in PROGRAMS.items() if re.search(words, text)]
    # `make test` names none. An owner's own `setup` or `image` already brings what such a command needs.
    is_provided = suite.image or (suite.setup and not isinstance(suite, DetectedSuite))
    if not (own or is_provided or re.search("|".join([*PROGRAMS.values(), r"\bcargo\b"]), suite.command)):
        named += [
            language
            for language, names in MANIFESTS.items()
            if any(join(suite.folder, name) in snapshot.files for name in names)
        ]
    given = [language for language in PROGRAMS if language.lower() in suite.runtimes and not own]
    return list(dict.fromkeys([*filter(None, [own]), *named, *([] if named else given)]))


def wanted_runtime(workspace: Workspace, suite: Suite, language: Language) -> Wanted | None:
    given = next((versions for name, versions in suite.runtimes.items() if name == language.lower()), "")
    if given and not isinstance(suite, DetectedSuite):
        return combine(language, [Wanted(given, f"The suite {suite.name}")])
    wishes = version_files(language, workspace.snapshot, suite.folder)
    if given and isinstance(suite, DetectedSuite):
        wishes.append(Wanted(given, suite.sources[0] if suite.sources else f"The suite {suite.name}"))
    if language == "Node":
        wishes += needed_node(workspace.snapshot, suite.folder)
    if language == "Python" and (learned := workspace.context.newer_python.get(suite.name)):
        wishes.append(learned)
    return combine(language, wishes)


def obtain_runtime(workspace: Workspace, language: Language, wanted: Wanted | None) -> Runtime:
    """An installed one that fits, or a downloaded one, or else the closest."""
    runtime = find_runtime(language, wanted)
    if not runtime or (wanted and not satisfies(runtime.version, wanted.versions)):
        try:
            prefix, version = download(workspace.context, language, wanted.versions if wanted else "")
            runtime = Runtime(os.path.realpath(f"{prefix}/bin/{EXECUTABLES[language]}"), version)
        except NotDownloaded as error:
            if not runtime:
                detail = f"{language} is not on PATH. {error} Install it and run the tests again."
                raise Stopped("could_not_run", detail) from None
            cause = f"{mismatch(language, wanted, runtime)} {error}"
            if cause not in workspace.likely_causes:
                workspace.likely_causes.append(cause)
    keep(runtime.executable)
    return runtime


def provide_runtimes(
    workspace: Workspace, suite: Suite, languages: list[Language]
) -> dict[Language, Runtime]:
    """Puts each on the workspace's PATH, or chooses the container's image."""
    runtimes: dict[Language, Runtime] = {}
    on_host = workspace.context.sandbox.uses_host_tools
    workspace.image = suite.image or ""
    for language in languages or ["Python"]:
        wanted = wanted_runtime(workspace, suite, language)
        workspace.image = workspace.image or image_for(language, wanted)
        if on_host and language in languages:
            runtimes[language] = runtime = obtain_runtime(workspace, language, wanted)
            workspace.readable += installation_folders(runtime.executable)
            workspace.path.insert(0, os.path.dirname(runtime.executable))
    if "Go" in runtimes:
        _wrap_go(workspace, runtimes["Go"])
    if not on_host and suite.framework == "playwright" and not suite.image:
        workspace.likely_causes.append("The default image has no browser. Name one that has, as `image`.")
    is_rust = any(join(above, "Cargo.toml") in workspace.snapshot.files for above in folders_up(suite.folder))
    if on_host and (is_rust or re.search(r"\bcargo\b", _commands(suite))):
        _offer_rust(workspace, suite)
    return runtimes


def _commands(suite: Suite) -> str:
    steps = (suite.command, *suite.setup, *suite.build, *suite.prepare, *(s.command for s in suite.services))
    return "".join(f"{step}\n" for step in steps)


def _wrap_go(workspace: Workspace, go: Runtime) -> None:
    """Every step gets these defaults. A downloaded Go was built to use no C compiler."""
    defaults = {"GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    if shutil.which("cc", path=SYSTEM_PATH):
        defaults |= {"CGO_ENABLED": "1", "CC": "cc", "CXX": "c++"}
    lines = [f'export {name}="${{{name}:-{value}}}"' for name, value in defaults.items()]
    script = Path(workspace.support, "go-bin", "go")
    script.parent.mkdir(exist_ok=True)
    script.write_text("\n".join(["#!/bin/sh", *lines, f'exec {shlex.quote(go.executable)} "$@"\n']))
    for path in (script.parent, script):
        path.chmod(0o755)
    workspace.path.insert(0, str(script.parent))


def _offer_rust(workspace: Workspace, suite: Suite) -> None:
    """Only the toolchain is shown: ~/.cargo holds the user's credentials."""
    if not (root := _rust_root()):
        if re.search(r"\bcargo\b", _commands(suite)):
            workspace.likely_causes.append("Rust is not on PATH. Install it and run the tests again.")
    elif workspace.context.sandbox.isolates and root != "/usr":
        workspace.readable += installation_folders(f"{root}/bin/rustc")
        workspace.path.append(f"{root}/bin")


@cache
def _rust_root() -> str:
    if not (rustc := shutil.which("rustc")):
        return ""
    env = {**os.environ, "RUSTUP_AUTO_INSTALL": "0"}
    asked = subprocess.run([rustc, "--print", "sysroot"], capture_output=True, text=True, cwd="/", env=env)
    return asked.stdout.strip()
