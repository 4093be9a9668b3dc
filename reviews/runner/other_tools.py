"""Test commands of tools that we do not drive: which files each is for."""

import re

from reviews.engine.config.suites import Suite
from reviews.runner.frameworks.exit_status import runs_nothing
from reviews.runner.manifests import is_within

# A tool's name in a command, and the files that its tests may run or be built by.
FILES_OF_TOOL = {
    "ava|tap|tape|uvu|borp|jasmine|qunit|lab|bun|deno|node|tsx": r"\.[cm]?[jt]sx?$|package\.json$",
    "cargo": r"\.rs$|Cargo\.(?:toml|lock)$",
    "rspec|rake|rails|ruby": r"\.e?rb$|Gemfile(?:\.lock)?$",
    "mvnw?|gradlew?|sbt": r"\.(?:java|kts?|scala|gradle|sbt)$|pom\.xml$",
    "phpunit|pest|composer|artisan": r"\.php$|composer\.(?:json|lock)$",
    "dotnet": r"\.[cf]s(?:proj)?$",
    "mix": r"\.exs?$|mix\.lock$",
    "swift": r"\.swift$",
    "dart|flutter": r"\.dart$|pubspec\.\w+$",
    "ctest|meson": r"\.(?:c|cc|cpp|h|hpp)$|CMakeLists\.txt$",
    r"tox|nox|nose2|nosetests|trial|python[\d.]*": r"\.py$",
    "go|gotestsum|ginkgo": r"\.go$|go\.(?:mod|sum)$",
}
# These need a browser of their own, and most an app that is running.
NEEDS_A_BROWSER = r"\b(?:cypress|karma|wdio|testcafe|nightwatch|ng test)\b"


def can_run_whole(suite: Suite) -> bool:
    return not (runs_nothing(suite.command) or re.search(NEEDS_A_BROWSER, suite.command))


def files_of_tool(suite: Suite) -> str:
    """A regex for paths. Empty for a command such as `make test`, which may run anything."""
    named = (name for name in FILES_OF_TOOL if re.search(rf"(?<![\w.-])(?:{name})(?![\w./-])", suite.command))
    return "|".join(map(FILES_OF_TOOL.__getitem__, named))


def bears_on(suite: Suite, path: str) -> bool:
    return is_within(path, suite.folder) and bool(re.search(files_of_tool(suite), path))
