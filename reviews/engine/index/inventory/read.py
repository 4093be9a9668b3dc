"""The tests of one commit, and the helpers and page objects that stand beside them."""

import marshal
import re
import zlib
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.engine.index.classes import in_spec_folder, is_spec, is_test_code
from reviews.engine.index.inventory.visits import find_visits
from reviews.engine.index.per_blob import facts_per_blob
from reviews.engine.line_numbers import line_finder
from reviews.engine.ports import FactStore

RUNNER_CONFIG = (
    r"/(?:(?:jest|vitest|vite|playwright)(?:[.-][\w.-]*)?\.(?:config|workspace)\.[\w.]+|jest[\w.-]*\.json"
    r"|package\.json|\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)(?=\0)"
)
JS_TITLE = (
    r"""\n[ \t]*(?:it|test|specify)(?:\.(?:only|skip|fixme|concurrent|serial))?"""
    r"""\(\s*(["'`])((?:\\.|(?!\1).)*+)\1"""
)
PYTHON_TITLE = r"\n[ \t]*(async )?def (test\w*)"
# The first marker that a file holds names its framework.
JS_FRAMEWORKS = (
    ("playwright", ("playwright", "page.goto(", "page.getBy", "page.locator(")),
    ("cypress", ("cy.get", "cy.find", "cy.visit(", "cy.contains(", "cy.request(", "Cypress.")),
    ("testing-library", ("@testing-library/", "screen.getBy", "screen.findBy")),
    ("vitest", ("vitest", " vi.")),
)
PYTHON_FRAMEWORKS = (
    ("playwright", ("playwright", "page.goto(", "page.get_by_", "page.locator(")),
    ("pytest", ("pytest",)),
    ("django", ("django", "self.client.")),
    ("unittest", ("TestCase",)),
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
    framework: str  # playwright, cypress, testing-library, vitest, jest, django, pytest or unittest
    titles: tuple[Title, ...]
    visits: tuple[Visit, ...]

    @property
    def in_browser(self) -> bool:
        return self.framework in ("playwright", "cypress")


_Facts = tuple[str, list[tuple[str, int]], list[tuple[str, int]]]
# The files that only a config calls tests, each with whether a pattern tells it from other modules; and the
# files with a usual name that the configs leave out, each with the kinds of those configs.
Claims = tuple[dict[str, bool], dict[str, list[str]]]


def read_inventory(snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    return as_configured(read_by_name(snapshot, store), snapshot, store)


def read_by_name(snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    """What each file's own path and text say, which stays true whatever else changes."""
    return _read([path for path in snapshot.files if is_test_code(path)], snapshot, store)


def as_configured(tests: dict[str, TestFile], snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    """Each runner's own settings have the last word on what is a test."""
    added, left_out = snapshot.once("claims", lambda: _claims(snapshot, store))
    tests = dict(tests)
    for path, test in _read(list(added), snapshot, store).items() if added else ():
        if added[path] or test.titles:
            tests[path] = test._replace(is_spec=True)
    for path in left_out.keys() & tests.keys():
        kind = "python" if path.endswith(".py") else "browser" if tests[path].in_browser else "unit"
        if kind in left_out[path] and tests[path].framework != "cypress":
            tests[path] = tests[path]._replace(is_spec=False)
    return tests


def _claims(snapshot: Snapshot, store: FactStore) -> Claims:
    """They hold until a config changes, or a file comes or goes."""
    listing = "/" + "\0/".join(snapshot.files) + "\0"
    ends = (found.end() for found in re.finditer(RUNNER_CONFIG, listing))
    paths = (listing[listing.rfind("\0", 0, end) + 2 : end] for end in ends)
    configs = [path for path in paths if "node_modules/" not in path]
    if not configs:
        return {}, {}
    state = "".join([listing, *map(snapshot.files.__getitem__, configs)]).encode(errors="replace")
    key = f"{snapshot.repository.identity} {len(state)} {zlib.crc32(state)}"
    if not (saved := store.get("claims", [key]).get(key)):
        from reviews.engine.deadline import deadline
        from reviews.engine.index.inventory.claims import find_claims

        with deadline("Reading the settings of the test runners", snapshot) as limit:
            saved = marshal.dumps(find_claims(snapshot, store, configs))
        if not limit.was_missed:
            store.put("claims", {key: saved})
    claims: Claims = marshal.loads(saved)
    return claims


def _read(paths: list[str], snapshot: Snapshot, store: FactStore) -> dict[str, TestFile]:
    python = [path for path in paths if path.endswith(".py")]
    scripts = [path for path in paths if not path.endswith(".py")]
    facts = facts_per_blob(snapshot, store, "tests.py", python, _scan_python)
    facts |= facts_per_blob(snapshot, store, "tests.js", scripts, _scan_script)
    return {path: _test_file(path, facts.get(path, ("", [], []))) for path in paths}


def _test_file(path: str, facts: _Facts) -> TestFile:
    framework, titles, visits = facts
    if path.endswith(".py"):
        # A module such as app/test_run.py is no test, unless it holds one or stands among them.
        spec = is_spec(path) and bool(titles or not framework or in_spec_folder(path))
    else:
        spec = is_spec(path) or bool(titles and in_spec_folder(path))
    return TestFile(path, spec, framework, tuple(map(Title._make, titles)), tuple(map(Visit._make, visits)))


def _scan_python(text: str) -> _Facts:
    return _scan("\n" + text, PYTHON_TITLE, _framework(text, PYTHON_FRAMEWORKS) or "pytest")


def _scan_script(text: str) -> _Facts:
    return _scan("\n" + text, JS_TITLE, script_framework(text))


def script_framework(text: str) -> str:
    return _framework(text, JS_FRAMEWORKS) or "jest"


def _scan(text: str, title: str, framework: str) -> _Facts:
    """The text has a line break put before it, since a pattern that starts with one is quick to find."""
    line_at = line_finder(text)
    titles = [(match[2], line_at(match.start() + 1) - 1) for match in re.finditer(title, text)]
    return framework, titles, [(target, line_at(offset) - 1) for target, offset in find_visits(text)]


def _framework(text: str, markers: tuple[tuple[str, tuple[str, ...]], ...]) -> str:
    return next((name for name, words in markers if any(word in text for word in words)), "")
