"""What the model that writes a test is shown."""

import posixpath
from collections.abc import Iterable, Iterator

from reviews.engine.analysis import Analysis
from reviews.engine.config.suites import Suite
from reviews.engine.drafts.placing import DraftPlace
from reviews.engine.drafts.records import Scenario
from reviews.engine.index.classes import classify
from reviews.engine.languages.registry import support_for
from reviews.engine.limits import KB
from reviews.engine.options import ReviewOptions
from reviews.engine.passes.brief import opening
from reviews.engine.passes.paging import is_for_reading
from reviews.engine.passes.passages import diff_passages, redacted_lines, text_of
from reviews.engine.passes.prompt_text import bullets, inline, joined, section, size_of
from reviews.engine.passes.related import related_passages

MAX_BRIEF_BYTES = 80 * KB
MAX_FILE_LINES = 250
MAX_NEIGHBOURS = 8
RUNNERS = {
    "django": "Django's test runner (manage.py test), which finds unittest classes only",
    "node": "node:test (node --test)",
    "command": "the repository's own test command",
}
SET_UP_FILES = ("package.json", "pytest.ini", "requirements.txt")


def write_brief(
    analysis: Analysis, options: ReviewOptions, scenario: Scenario, place: DraftPlace, suite: Suite | None
) -> str:
    size = min(MAX_BRIEF_BYTES, options.max_prompt_kb * KB)
    files = sorted(filter(is_for_reading, analysis.scope.files), key=lambda f: f.path not in scenario.files)
    diff, room = [], size // 3
    for passage in (passage for file in files[:MAX_NEIGHBOURS] for passage in diff_passages(file, size=room)):
        if passage.size <= room:
            diff.append(passage)
            room -= passage.size
    whole = {p.file for p in diff if len(p.lines) >= len(analysis.scope.by_path[p.file].new_lines)}
    shown = _Files(analysis, whole)
    example = shown.take([place.example], size // 6)
    helpers = shown.take(_helpers(analysis, place, suite), size // 6)
    code = shown.take(_code_around(analysis, scenario), size // 4)
    related = [p for p in related_passages(analysis, diff, size // 8) if p.file not in shown.paths]
    return joined(
        section("Scenario", _scenario(scenario)),
        section("Where it goes", _where(place, suite)),
        opening(analysis, options, size // 20, with_memory=True),
        section(
            "Diff", text_of(diff), "Lines marked - are only on the base, and those marked + only on the head."
        ),
        section("Nearest test", example),
        section("Fixtures, page objects and set-up", helpers),
        section("Code at the head", joined(code, text_of(related))),
    )


def _scenario(scenario: Scenario) -> str:
    parts = {
        "Kind": scenario.type,
        "Area": scenario.area,
        "Steps": scenario.steps and f"\n{bullets(scenario.steps)}",
        "Expected": scenario.expected,
        "Data": scenario.data,
        "Suspected": scenario.risks and f"\n{bullets(scenario.risks)}",
    }
    return "\n".join([scenario.title, *(f"{name}: {text}" for name, text in parts.items() if text)])


def _where(place: DraftPlace, suite: Suite | None) -> str:
    runner = RUNNERS.get(suite.framework or "", suite.framework) if suite else "unknown"
    folder = (suite and suite.folder) or "the repository's root"
    services = ", ".join(service.name for service in suite.services) if suite else ""
    return f"Suggested path: {place.path}\nRunner: {runner}\nIt runs in: {folder}" + (
        services and f"\nRunning beside it: {services}"
    )


def _helpers(analysis: Analysis, place: DraftPlace, suite: Suite | None) -> Iterator[str]:
    graph, inventory = analysis.impact.graph, analysis.impact.inventory
    direct = [path for path in graph.imports(place.example) if path in inventory]
    yield from direct
    yield from (path for helper in direct for path in graph.imports(helper) if path in inventory)
    folder, fixtures = place.path, support_for(place.path).fixture_file
    while folder and fixtures:
        folder = posixpath.dirname(folder)
        yield posixpath.join(folder, fixtures)
    if suite:
        configs = [f"{suite.framework}.config.{ending}" for ending in ("ts", "js", "mts", "mjs")]
        yield from (posixpath.join(suite.folder, name) for name in (suite.config, *configs, *SET_UP_FILES))


def _code_around(analysis: Analysis, scenario: Scenario) -> Iterator[str]:
    graph = analysis.impact.graph
    files = scenario.files[:MAX_NEIGHBOURS]
    routes = [each.route for each in analysis.impact.affected.routes if not set(each.via).isdisjoint(files)]
    serving = [path for route in routes[:MAX_NEIGHBOURS] for path in (*route.handlers, route.file)]
    users = [path for file in files for path in graph.importers(file)[:MAX_NEIGHBOURS]]
    needed = [path for file in files for path in graph.imports(file)]
    further = [path for file in (*serving, *needed) for path in graph.imports(file)[:MAX_NEIGHBOURS]]
    for path in (*files, *needed, *serving, *users, *further):
        # Settings and .env files are where secrets live that no pattern knows.
        if classify(path) in ("source", "migration"):
            yield path


class _Files:
    """Shows each file once, from its top, where its imports and set-up are."""

    def __init__(self, analysis: Analysis, shown: set[str]) -> None:
        self._head = analysis.change.head
        self.paths = shown

    def take(self, paths: Iterable[str], room: int) -> str:
        parts = []
        for path, text in self._head.texts(paths).items():
            lines = redacted_lines(text.rstrip())
            cut = (
                f" (the first {MAX_FILE_LINES} of {len(lines)} lines)" if len(lines) > MAX_FILE_LINES else ""
            )
            part = "\n".join([f"### {inline(path)}{cut}", *lines[:MAX_FILE_LINES]])
            if text.strip() and path not in self.paths and size_of(part) <= room:
                room -= size_of(part)
                self.paths.update([] if cut else [path])
                parts.append(part)
        return joined(*parts)
