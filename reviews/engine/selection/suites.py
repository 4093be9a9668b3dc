"""Files that no test imports, though every test of a project runs under them."""

import re
from collections.abc import Callable, Iterator

from reviews.engine.index.graph import Graph
from reviews.engine.index.walk import breadth_first, chain_to
from reviews.engine.languages.references import NAMED, SETTINGS, WHOLE
from reviews.engine.paths import SCRIPT_ENDINGS, folder_of, folders_above, name_of
from reviews.engine.selection.choice import WHOLE_SUITE, Choice

# Each rule: text that must be in the path, the file's name, and the tests that it bears on.
WHEN_REACHED = (
    ("conftest", r"conftest\.py", "python"),
    ("setup", r"(?:setup[Tt]ests?|(?:jest|vitest|tests?)[.-]setup)\.\w+", "unit"),
    ("config", r"(?:jest|vitest|karma)[\w.-]*\.conf(?:ig)?\.\w+", "unit"),
    ("config", r"[tj]sconfig[\w.-]*\.json|babel\.config\.\w+", "scripts"),
    (".babelrc", r"\.babelrc", "scripts"),
    ("requirements", r"[\w.-]*requirements[\w.-]*\.(?:txt|in)", "python"),
    ("config", r"(?:playwright|cypress)[\w.-]*\.config\.\w+", "browser"),
    ("setup", r"[\w.-]+\.setup\.[jt]s", "browser"),
    ("cypress/support/", r"(?:e2e|index|component)\.[jt]sx?", "browser"),
    (".mocharc", r"\.mocharc\.\w+", "unit"),
)
WHEN_CHANGED = {
    "scripts": r"package(?:-lock)?\.json|npm-shrinkwrap\.json|(?:yarn|bun|deno)\.lockb?"
    r"|vitest\.workspace\.\w+"
    r"|pnpm-(?:lock|workspace)\.yaml|[tj]sconfig[\w.-]*\.json|\.babelrc|\.swcrc|\.nvmrc"
    r"|(?:vite|babel|next|nuxt|svelte|webpack|rollup|remix|react-router)\.config\.\w+",
    "browser": r"(?:tailwind|postcss)\.config\.\w+|cypress\.json",
    "python": r"pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|(?:uv|poetry|pdm)\.lock|pylock\.toml"
    r"|Pipfile(?:\.lock)?|manage\.py|\.python-version|[\w.-]*(?:requirements|constraints)[\w.-]*\.(?:txt|in)",
    "other": r"go\.(?:mod|sum)|Gemfile(?:\.lock)?|(?:spec|rails|test)_helper\.rb|pom\.xml"
    r"|build\.gradle(?:\.kts)?"
    r"|composer\.(?:json|lock)|phpunit\.xml(?:\.dist)?|Cargo\.(?:toml|lock)|mix\.(?:exs|lock)|.*\.csproj",
    "any": r"\.env(?:\.(?:test|ci|e2e)[\w.]*)?",
}
PROJECT_FILES = ("package.json", "pyproject.toml", "manage.py", "setup.py", "Gemfile")

Suite = tuple[str, str, tuple[str, ...], str]  # the kind of tests, their folder, the way to them, and why


def choose_suites(choice: Choice, reached: dict[str, str], graph: Graph, files: dict[str, str]) -> None:
    offered = set()
    for kind, folder, via, reason in _suites(reached, graph, files):
        suite = (kind, folder, via[0] in choice.inventory)
        if suite not in offered:
            offered.add(suite)
            for spec in filter(_kinds(choice)[kind], choice.specs_under(folder)):
                choice.offer(spec, via, WHOLE_SUITE, reason)


def _suites(reached: dict[str, str], graph: Graph, files: dict[str, str]) -> Iterator[Suite]:
    is_likely = re.compile(
        "|".join([*(re.escape(hint) for hint, _, _ in WHEN_REACHED), "package.json"])
    ).search
    for path, source in reached.items():
        if (not source or is_likely(path)) and (suite := _suite_under(path, not source, files)):
            reason = f"runs under {name_of(path)}" if source else f"{name_of(path)} changed"
            yield *suite, chain_to(path, reached), reason
    for settings in _settings_modules(reached, graph, files):
        if settings in reached:
            # Settings name middleware and backends, which run as part of a request.
            via = chain_to(settings, reached)
            is_named = len(via) > 1 and graph.clauses(via[-2]).get(settings, "").startswith(NAMED)
            kind = "requests" if is_named else "python"
            yield kind, project_of(settings, files), via, f"runs under {name_of(settings)}"


def _settings_modules(reached: dict[str, str], graph: Graph, files: dict[str, str]) -> list[str]:
    """Django's. One that only overrides another, or is gone, bears no mark of its own."""
    marked = graph.marked(SETTINGS)

    def overriding(path: str) -> list[str]:
        return [
            user for user, clause in graph.clauses(path).items() if clause.removeprefix("export ") == WHOLE
        ]

    overrides = breadth_first(marked, overriding)
    changed = [path for path, source in reached.items() if not source and path.endswith(".py")]
    gone = [path for path in changed if path not in files and re.search(r"(?:^|/)settings[./_]", path)]
    return [
        *marked,
        *(path for path in changed if overrides.get(path)),
        *(path for path in gone if project_of(path, files) + "manage.py" in files),
    ]


def project_of(path: str, files: dict[str, str]) -> str:
    return next((up for up in folders_above(path) if any(up + name in files for name in PROJECT_FILES)), "")


def _suite_under(path: str, is_changed: bool, files: dict[str, str]) -> tuple[str, str] | None:
    name, folder = name_of(path), folder_of(path)
    suites = [
        (kind, folder if name == "conftest.py" or "config" in name else project_of(path, files))
        for hint, pattern, kind in WHEN_REACHED
        if hint in path and re.fullmatch(pattern, name)
    ]
    if is_changed:
        suites += [(kind, folder) for kind, pattern in WHEN_CHANGED.items() if re.fullmatch(pattern, name)]
        if folder.endswith("requirements/") and name.endswith((".txt", ".in")):
            suites.append(("python", project_of(path, files)))
    elif name == "package.json" or name.startswith("vite.config."):
        suites.append(("unit", folder))  # through the setup files that it names
    return suites[0] if suites else None


def _kinds(choice: Choice) -> dict[str, Callable[[str], bool]]:
    return {
        "any": lambda path: True,
        "python": lambda path: path.endswith(".py"),
        "requests": lambda path: (
            path in choice.in_browser or (path.endswith(".py") and bool(choice.inventory[path].visits))
        ),
        "browser": choice.in_browser.__contains__,
        "scripts": lambda path: path.endswith(SCRIPT_ENDINGS) or path in choice.in_browser,
        "unit": lambda path: path.endswith(SCRIPT_ENDINGS) and path not in choice.in_browser,
        "other": lambda path: path not in choice.inventory,
    }
