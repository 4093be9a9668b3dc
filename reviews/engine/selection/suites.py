"""Files that no test imports, though every test of a project runs under them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from reviews.engine.change import Change
from reviews.engine.index.graph import Graph, build_graph
from reviews.engine.index.walk import breadth_first, chain_to
from reviews.engine.languages.language import Language, SuiteFile
from reviews.engine.languages.references import SETTINGS, WHOLE
from reviews.engine.languages.registry import LANGUAGES, language_of
from reviews.engine.paths import folder_of, folders_above, name_of
from reviews.engine.ports import FactStore
from reviews.engine.selection.choice import WHOLE_SUITE, Selection

# These stand for the tests of every language that names no such files itself.
OTHER_SUITE_FILES = SuiteFile(
    r"Gemfile(?:\.lock)?|(?:spec|rails|test)_helper\.rb|pom\.xml|build\.gradle(?:\.kts)?"
    r"|composer\.(?:json|lock)|phpunit\.xml(?:\.dist)?|Cargo\.(?:toml|lock)|mix\.(?:exs|lock)|[^/]*\.csproj"
)
ENVIRONMENT_FILE = r"\.env(?:\.(?:test|ci|e2e)[\w.]*)?"
RULES = [*((each, rule) for each in LANGUAGES for rule in each.suite_files), (None, OTHER_SUITE_FILES)]
PROJECT_FILES = ("Gemfile", *(name for language in LANGUAGES for name in language.project_files))


class SuiteScope(NamedTuple):
    language: Language | None
    tests: str  # as in SuiteFile, or "any" for those of every language
    folder: str

    def holds(self, spec: str, selection: Selection) -> bool:
        language, in_browser = language_of(spec), spec in selection.in_browser
        is_own = (language if language and language.suite_files else None) is self.language
        if self.tests == "all":
            return is_own or bool(in_browser and self.language and self.language.runs_in_browser)
        return {"any": True, "browser": in_browser, "unit": is_own and not in_browser}[self.tests]


def choose_suites(selection: Selection, reached: dict[str, str], change: Change, store: FactStore) -> None:
    offered = set()
    for suite, via, reason in _suites(reached, change, store):
        if (key := (suite, via[0] in selection.inventory)) not in offered:
            offered.add(key)
            for spec in selection.specs_under(suite.folder):
                if suite.holds(spec, selection):
                    selection.offer(spec, via, WHOLE_SUITE, reason)


def _suites(
    reached: dict[str, str], change: Change, store: FactStore
) -> Iterator[tuple[SuiteScope, tuple[str, ...], str]]:
    """Each with the way to it, and the reason."""
    files, graph = change.head.files, build_graph(change.head, store)
    for path, source in reached.items():
        if suite := _suite_under(path, not source, files):
            reason = f"runs under {name_of(path)}" if source else f"{name_of(path)} changed"
            yield suite, chain_to(path, reached), reason
    has_removals = any(edit.status in ("removed", "renamed") for edit in change.paths)
    graphs = [graph, build_graph(change.base, store)] if has_removals else [graph]
    for settings in (path for each in graphs for path in _settings_modules(reached, each)):
        if settings in reached:
            suite = SuiteScope(language_of(settings), "all", project_of(settings, files))
            yield suite, chain_to(settings, reached), f"runs under {name_of(settings)}"


def _settings_modules(reached: dict[str, str], graph: Graph) -> list[str]:
    """Django's. One that only overrides another bears no mark of its own."""
    marked = graph.marked(SETTINGS)

    def overriding(path: str) -> list[str]:
        return [
            user for user, clause in graph.clauses(path).items() if clause.removeprefix("export ") == WHOLE
        ]

    return [path for path in breadth_first(marked, overriding) if path in marked or reached.get(path) == ""]


def project_of(path: str, files: dict[str, str]) -> str:
    return next((up for up in folders_above(path) if any(up + name in files for name in PROJECT_FILES)), "")


def _suite_under(path: str, is_changed: bool, files: dict[str, str]) -> SuiteScope | None:
    for pattern, rules in map(_matcher, (False, True) if is_changed else (True,)):
        if match := pattern.search(f"/{path}"):
            language, rule = rules[(match.lastindex or 0) - 1]
            folder = project_of(path, files) if rule.is_for_project else folder_of(path)
            return SuiteScope(language, rule.tests, folder)
    is_environment = is_changed and re.fullmatch(ENVIRONMENT_FILE, name_of(path))
    return SuiteScope(None, "any", folder_of(path)) if is_environment else None


@cache
def _matcher(is_loaded: bool) -> tuple[re.Pattern[str], list[tuple[Language | None, SuiteFile]]]:
    """One pattern with a group for each rule, since it is asked about every reached file."""
    rules = [(language, rule) for language, rule in RULES if rule.is_loaded == is_loaded]
    return re.compile("/(?:" + "|".join(f"({rule.name})" for _, rule in rules) + ")$"), rules
