"""Fills in a detected suite from what the project says of its own tests."""

import posixpath
import re
import shlex

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import FrameworkName
from reviews.runner.manifests import join, read_manifest, table
from reviews.runner.project.detected import DetectedSuite
from reviews.runner.project.github import from_workflow

SCRIPTS: dict[FrameworkName, str] = {
    "vitest": r"vitest\b",
    "jest": r"(?:jest|react-scripts test|node --experimental-vm-modules \S*jest\S*)(?!\S)",
    "playwright": r"playwright test\b",
}
ASSIGNMENTS = r"""(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'\\]*) +)*"""


def tested_with(snapshot: Snapshot) -> list[DetectedSuite]:
    """The test commands that the project's own files run, each as a suite."""
    scripts = table(read_manifest(snapshot, "package.json"), "scripts")
    tools = [name for name, pattern in SCRIPTS.items() if re.search(pattern, str(scripts.get("test", "")))]
    return [complete(DetectedSuite(name=name, framework=name), snapshot) for name in tools]


def complete(suite: DetectedSuite, snapshot: Snapshot) -> DetectedSuite:
    suite = _from_script(suite, snapshot)
    return suite.model_copy(update=from_workflow(suite, snapshot))


def _from_script(suite: DetectedSuite, snapshot: Snapshot) -> DetectedSuite:
    """Takes the variables, config file and launcher from the package script that runs the tool."""
    if suite.framework not in SCRIPTS:
        return suite
    scripts = table(read_manifest(snapshot, join(suite.folder, "package.json")), "scripts")
    pattern = rf"(?:cross-env )?({ASSIGNMENTS})(?:npx )?({SCRIPTS[suite.framework]})(.*)"
    for name in ("test", "test:unit", "test:e2e", "e2e"):
        if found := re.fullmatch(pattern, str(scripts.get(name, ""))[:500]):
            config = re.search(r"(?:-c|--config)[ =]([\w./-]+)", found[3])
            return suite.model_copy(
                update={
                    "env": dict(word.split("=", 1) for word in shlex.split(found[1])),
                    "command": found[2] if suite.framework == "jest" and found[2] != "jest" else "",
                    "config": posixpath.normpath(config[1]) if config else "",
                }
            )
    return suite
