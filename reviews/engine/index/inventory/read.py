"""The tests of one commit, and the helpers and page objects that stand beside them."""

import marshal
import re
import zlib
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import INVENTORY_ENDINGS, in_spec_folder, is_spec, is_test_code
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.index.per_path import facts_per_path
from reviews.engine.languages.language import Language
from reviews.engine.languages.registry import LANGUAGES, language_of, language_or_plain, support_for
from reviews.engine.line_numbers import line_finder
from reviews.engine.ports import FactStore

RUNNER_CONFIG = "/(?:{})(?=\\0)".format(
    "|".join(filter(None, (each.tests.config_name for each in LANGUAGES)))
)


class Title(NamedTuple):
    title: str
    line: int


class Visit(NamedTuple):
    target: str  # a path from "/", with "*" for an unknown part, or a name given to reverse() or url_for()
    line: int


class TestFile(NamedTuple):
    path: str
    is_spec: bool  # False for helpers, fixtures and page objects
    framework: str  # one of its language's `frameworks`, or else the language's name; empty if unread
    titles: tuple[Title, ...]
    visits: tuple[Visit, ...]

    @property
    def in_browser(self) -> bool:
        return self.framework in ("playwright", "cypress")


_Facts = tuple[str, list[tuple[str, int]], list[tuple[str, int]]]
_Row = tuple[bool, str, list[tuple[str, int]]]  # whether it is a spec, its framework and its visits
# The files that only a config calls tests, each with whether a pattern tells it from other modules; and the
# files with a usual name that the configs leave out, each with the kinds of those configs.
Overrides = tuple[dict[str, bool], dict[str, list[str]]]
UNREAD: _Facts = ("", [], [])


def runner_of(language: Language, in_browser: bool) -> str:
    """The kind of runner whose config decides about such a test."""
    return "playwright" if in_browser and language.runs_in_browser else language.name


def read_inventory(snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    tests = find_tests(snapshot, store)
    for path, (_, titles, _) in _read(list(tests), snapshot, store).items():
        tests[path] = tests[path]._replace(titles=tuple(map(Title._make, titles)))
    return tests


def find_tests(snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    """The inventory without titles. Each runner's own settings have the last word on what is a test."""
    tests = _by_usual_names(snapshot, store)
    added, left_out = snapshot.once("overrides", lambda: _overrides(snapshot, store, list(tests)))
    found = _read(list(added), snapshot, store)
    for path, is_telling in added.items():
        framework, titles, visits = found.get(path, UNREAD)
        if is_telling or titles:
            tests[path] = _test_file(path, (True, framework, visits))
    for path in left_out.keys() & tests.keys():
        kind = runner_of(language_or_plain(path), tests[path].in_browser)
        if kind in left_out[path] and tests[path].framework != "cypress":
            tests[path] = tests[path]._replace(is_spec=False)
    return tests


def _by_usual_names(snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    def read(paths: list[str]) -> dict[str, _Row | None]:
        code = dict.fromkeys(filter(is_test_code, paths))
        rows: dict[str, _Row | None] = {path: None for path in paths if path not in code}
        return rows | {path: _row(path, facts) for path, facts in _read(code, snapshot, store).items()}

    paths = [path for path in snapshot.files if path.endswith(INVENTORY_ENDINGS)]
    rows = facts_per_path(snapshot, store, "tests", paths, read)
    rows |= {path: _row(path, UNREAD) for path in paths if path not in rows and is_test_code(path)}
    return {path: _test_file(path, row) for path in paths if (row := rows.get(path))}


def _overrides(snapshot: Snapshot, store: FactStore, test_code: list[str]) -> Overrides:
    """They hold until a config changes, or a file comes or goes."""
    listing = "/" + "\0/".join(snapshot.files) + "\0"
    ends = (found.end() for found in re.finditer(RUNNER_CONFIG, listing))
    paths = (listing[listing.rfind("\0", 0, end) + 2 : end] for end in ends)
    configs = [path for path in paths if "node_modules/" not in path]
    if not configs:
        return {}, {}
    state = "".join([listing, *map(snapshot.files.__getitem__, configs)]).encode(errors="replace")
    key = f"{snapshot.repository.identity} {len(state)} {zlib.crc32(state)}"
    if not (saved := store.get("overrides", [key]).get(key)):
        from reviews.engine.deadline import deadline
        from reviews.engine.index.inventory.configured import find_overrides

        with deadline("Reading the settings of the test runners", snapshot) as limit:
            saved = marshal.dumps(find_overrides(snapshot, store, configs, test_code))
        if not limit.was_missed:
            store.put("overrides", {key: saved})
    overrides: Overrides = marshal.loads(saved)
    return overrides


def _read(paths: Collection[str], snapshot: Snapshot, store: FactStore) -> dict[str, _Facts]:
    facts: dict[str, _Facts] = {}
    for language in LANGUAGES:
        if own := [path for path in paths if language_of(path) is language]:
            scan = partial(_scan, language)
            facts |= facts_per_blob(snapshot, store, f"tests.{language.name}", own, scan)
    return facts


def _row(path: str, facts: _Facts) -> _Row:
    framework, titles, visits = facts
    spec = is_spec(path)
    if framework:
        spec = support_for(path).is_spec(spec, bool(titles), in_spec_folder(path))
    return spec, framework, visits


def _test_file(path: str, row: _Row) -> TestFile:
    spec, framework, visits = row
    return TestFile(path, spec, framework, (), tuple(map(Visit._make, visits)))


def _scan(language: Language, source: str) -> _Facts:
    text = "\n" + source  # a pattern that starts with a line break is quick to find
    line_at = line_finder(text)
    if pattern := language.tests.title_pattern:
        titles = [(match["name"], line_at(match.start() + 1) - 1) for match in re.finditer(pattern, text)]
    else:
        from reviews.engine.languages.testing.reader import read_test_code

        tests = read_test_code(f"test{language.test_endings[0]}", source).tests
        titles = [(test.name, test.line) for test in tests if test.name]
    visits = [(target, line_at(offset) - 1) for target, offset in find_visits(text)]
    return language.tests.framework(text) or language.name, titles, visits
