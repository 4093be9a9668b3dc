"""The runtimes that a suite needs, in its workspace."""

import os
import re

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.runner.errors import Stopped
from reviews.runner.manifests import join
from reviews.runner.toolchain import (
    Language,
    Runtime,
    Wanted,
    find_runtime,
    image_for,
    installation_folders,
    wanted_version,
)
from reviews.runner.workspace import Workspace

LANGUAGE_OF_FRAMEWORK: dict[str, Language] = {
    **dict.fromkeys(("pytest", "django"), "Python"),
    **dict.fromkeys(("playwright", "vitest", "jest"), "Node"),
}
PROGRAMS: dict[Language, str] = {
    "Python": r"\b(?:python[\d.]*|pip3?|uv|poetry|pytest|manage\.py|uvicorn|gunicorn|flask|alembic)\b",
    "Node": r"\b(?:node|npm|npx|pnpm|yarn|mocha|cypress|vite|tsc)\b",
}


def languages_of(suite: Suite, snapshot: Snapshot) -> list[Language]:
    """The framework's own, and any other that a step names, as when Playwright starts a Django app."""
    texts = [
        suite.command,
        *suite.setup,
        *suite.build,
        *suite.prepare,
        *(s.command for s in suite.services),
    ]
    if suite.framework == "playwright":
        stem = join(suite.folder, suite.config or "playwright.config.")
        configs = snapshot.texts(path for path in snapshot.files if path.startswith(stem))
        texts += re.findall(r"command\s*:.*", "\n".join(configs.values()))
    own = LANGUAGE_OF_FRAMEWORK.get(suite.framework or "")
    named = [language for language, words in PROGRAMS.items() if re.search(words, "\n".join(texts))]
    return list(dict.fromkeys([*filter(None, [own]), *named]))


def wanted_runtime(workspace: Workspace, suite: Suite, language: Language) -> Wanted | None:
    given = next((versions for name, versions in suite.runtimes.items() if name == language.lower()), "")
    if given:
        return Wanted(given, f"The suite {suite.name}")
    learned = workspace.context.newer_python.get(suite.name) if language == "Python" else None
    return wanted_version(language, workspace.snapshot, suite.folder) or learned


def provide_runtimes(
    workspace: Workspace, suite: Suite, languages: list[Language]
) -> dict[Language, Runtime]:
    """Puts each on the workspace's PATH, or chooses the container's image."""
    runtimes: dict[Language, Runtime] = {}
    workspace.image = suite.image or ""
    for language in languages or ["Python"]:
        wanted = wanted_runtime(workspace, suite, language)
        workspace.image = workspace.image or image_for(language, wanted)
        if not workspace.context.sandbox.uses_host_tools or language not in languages:
            continue
        runtime = find_runtime(language, wanted)
        if not runtime:
            raise Stopped("could_not_run", f"{language} is not on PATH. Install it and run the tests again.")
        runtimes[language] = runtime
        workspace.readable += installation_folders(runtime.executable)
        workspace.path.insert(0, os.path.dirname(runtime.executable))
    return runtimes
