"""Where a new test goes: beside the nearest one of its kind, and named as that one is."""

import itertools
import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from reviews.engine.analysis import Analysis
from reviews.engine.drafts.records import Scenario
from reviews.engine.drafts.unwritten import skeletons_among
from reviews.engine.index.classes import INVENTORY_ENDINGS, in_spec_folder, is_fixture, is_spec
from reviews.engine.index.inventory.read import TestFile
from reviews.engine.languages.registry import LANGUAGES, language_of, support_for
from reviews.engine.rules.subjects import definition_at, short_path

MAX_NAME_WORDS = 5
UNREACHED = 1000  # more steps than any chain of imports has
SMALL_WORDS = {
    *("a", "an", "and", "the", "of", "on", "in", "is", "it", "its", "to", "for", "can", "try", "when"),
    *("test", "change", "py", "js", "jsx", "ts", "tsx"),
}
PROJECT_FILES = [name for language in LANGUAGES for name in language.project_files]


class DraftPlace(NamedTuple):
    path: str
    example: str  # the nearest test; empty when there is none
    module: str  # the changed code that it is about; empty when no tests are drafted in its language
    symbol: str


def place_test(
    analysis: Analysis, scenario: Scenario, taken: Collection[str], executing: Collection[str] = ()
) -> DraftPlace | None:
    """None when neither the changed code nor any test is in a language that we can draft.

    `executing` are the test files that were seen to execute the scenario's code.
    """
    head, inventory = analysis.change.head.files, analysis.impact.inventory
    code = (p for p in scenario.files if _can_be_drafted(p) and p in head and p not in inventory)
    module = next(code, "")
    example = _nearest_test(analysis, scenario, module, executing)
    if not (writer := support_for(example or module).skeleton_writer()):
        return None
    file = analysis.scope.by_path.get(module)
    line = scenario.at.line if scenario.at and scenario.at.file == module else 0
    symbol = definition_at(file, line or min(file.citable, default=0)) if file else ""
    words = _name_words(scenario, module, symbol)
    folder = _folder(analysis, example, module)
    used = {path.casefold() for path in (*head, *analysis.change.base_tip.files, *taken)}
    endings = ([str(number)] if number > 1 else [] for number in itertools.count(1))
    paths = (
        posixpath.join(folder, writer.file_name([*words, *ending], example, module)) for ending in endings
    )
    return DraftPlace(next(path for path in paths if path.casefold() not in used), example, module, symbol)


def _can_be_drafted(path: str) -> bool:
    return path.endswith(INVENTORY_ENDINGS) and support_for(path).skeleton_writer() is not None


def _nearest_test(analysis: Analysis, scenario: Scenario, module: str, executing: Collection[str]) -> str:
    unwritten = skeletons_among(analysis, analysis.impact.inventory)
    specs = [
        file
        for file in analysis.impact.inventory.values()
        if file.is_spec
        and file.titles
        and _can_be_drafted(file.path)
        and file.framework != "cypress"
        and not is_fixture(file.path)
        and file.path not in unwritten
    ]
    in_browser = [file for file in specs if file.framework == "playwright"]
    others = [
        file
        for file in specs
        if file.framework != "playwright" and (not module or language_of(file.path) is language_of(module))
    ]
    subject = module or next(iter(scenario.files), "")
    project = _project_of(subject, analysis.change.head.files)
    hops = {test.path: len(test.via) for test in analysis.impact.affected.tests if subject in test.via}

    def distance(file: TestFile) -> tuple[int, ...]:
        shared = posixpath.commonpath([file.path, subject]).split("/") if subject else []
        wants_requests = scenario.type != "unit"
        return (
            _project_of(file.path, analysis.change.head.files) != project,
            file.path not in executing,
            hops.get(file.path, UNREACHED),
            -len([*filter(None, shared)]),
            bool(file.visits) != wants_requests,
            file.path.count("/"),
        )

    wants_browser = scenario.type == "e2e" or not (module or others)
    candidates = in_browser if wants_browser and in_browser else others
    return min(candidates, key=distance).path if candidates else ""


def _folder(analysis: Analysis, example: str, module: str) -> str:
    """The example's, unless that test stands beside the code that it tests: then so does the new one."""
    files, inventory = analysis.change.head.files, analysis.impact.inventory
    project, beside = _project_of(module, files), posixpath.dirname(module)
    if not example:
        return posixpath.join(project, "tests")
    is_beside_its_code = support_for(example).tests_stand_beside_code and not in_spec_folder(example)
    is_alike = (
        module and inventory[example].framework != "playwright" and _project_of(example, files) == project
    )
    # Under pages/, every file would become a route.
    if not (is_beside_its_code and is_alike) or "pages" in beside.split("/"):
        return posixpath.dirname(example)
    has_tests = any(posixpath.dirname(path) == beside and is_spec(path) for path in inventory)
    return beside if has_tests else posixpath.join(beside, "__tests__")


def _project_of(path: str, files: Collection[str]) -> str:
    while path := posixpath.dirname(path):
        if any(f"{path}/{name}" in files for name in PROJECT_FILES):
            break
    return path


def _name_words(scenario: Scenario, module: str, symbol: str) -> list[str]:
    text = scenario.title
    if scenario.type == "unit" and symbol:
        text = f"{posixpath.splitext(short_path(module))[0]} {symbol}"
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    telling = [word[:20] for word in dict.fromkeys(words) if word not in SMALL_WORDS]
    return telling[:MAX_NAME_WORDS] or ["scenario"]
