"""The tests of one commit, and the helpers and page objects that stand beside them."""

import marshal
import re
import zlib
from functools import partial
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import in_spec_folder, is_spec, is_test_code
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.index.per_blob import facts_per_blob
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
# The files that only a config calls tests, each with whether a pattern tells it from other modules; and the
# files with a usual name that the configs leave out, each with the kinds of those configs.
Overrides = tuple[dict[str, bool], dict[str, list[str]]]


def runner_of(language: Language, in_browser: bool) -> str:
    """The kind of runner whose config decides about such a test."""
    return "playwright" if in_browser and language.runs_in_browser else language.name


def read_inventory(snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    """Each runner's own settings have the last word on what is a test."""
    tests = _read([path for path in snapshot.files if is_test_code(path)], snapshot, store)
    added, left_out = snapshot.once("overrides", lambda: _overrides(snapshot, store))
    for path, test in _read(list(added), snapshot, store).items() if added else ():
        if added[path] or test.titles:
            tests[path] = test._replace(is_spec=True)
    for path in left_out.keys() & tests.keys():
        kind = runner_of(language_or_plain(path), tests[path].in_browser)
        if kind in left_out[path] and tests[path].framework != "cypress":
            tests[path] = tests[path]._replace(is_spec=False)
    return tests


def _overrides(snapshot: Snapshot, store: FactStore) -> Overrides:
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
            saved = marshal.dumps(find_overrides(snapshot, store, configs))
        if not limit.was_missed:
            store.put("overrides", {key: saved})
    overrides: Overrides = marshal.loads(saved)
    return overrides


def _read(paths: list[str], snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    facts: dict[str, _Facts] = {}
    for language in LANGUAGES:
        if own := [path for path in paths if language_of(path) is language]:
            scan = partial(_scan, language)
            facts |= facts_per_blob(snapshot, store, f"tests.{language.name}", own, scan)
    return {path: _test_file(path, facts.get(path, ("", [], []))) for path in paths}


def _test_file(path: str, facts: _Facts) -> TestFile:
    framework, titles, visits = facts
    spec = is_spec(path)
    if framework:
        spec = support_for(path).is_spec(spec, bool(titles), in_spec_folder(path))
    return TestFile(path, spec, framework, tuple(map(Title._make, titles)), tuple(map(Visit._make, visits)))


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
