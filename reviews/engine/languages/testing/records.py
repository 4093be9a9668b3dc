"""What a test file holds, which files are tests, and what a new one is written from."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from reviews.engine.languages.routing.route import Route

# A tautology looks like an assertion and always holds. "xfail" turns a failure into a pass.
StatementKind = Literal["assertion", "tautology", "return", "skip", "focus", "xfail"]
Span = tuple[int, int]  # in bytes
NOT_WRITTEN = "Not yet written"
MARKS: tuple[StatementKind, ...] = ("skip", "focus", "xfail")


class Statement(NamedTuple):
    """A piece of code that decides whether a test can fail."""

    kind: StatementKind
    line: int
    text: str  # on one line
    depth: int = 0  # the branches, loops, handlers and functions around it
    is_conditional: bool = False

    @property
    def key(self) -> str:
        return without_layout(self.text)


def without_layout(line: str) -> str:
    """Spacing and the choice of quotes change nothing."""
    return line.replace("'", '"').replace(", ", ",")


class TestDefinition(NamedTuple):
    name: str  # as written; empty if it is computed
    groups: tuple[str, ...]  # the names of the classes and groups around it, outermost first
    span: Span  # with its decorators
    line: int
    text: str  # without its decorators
    body: str
    is_function: bool  # so that a later one of its name replaces it

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.text.count("\n") + 1)


class TestCode(NamedTuple):
    tests: list[TestDefinition]
    statements: list[Statement]
    # For each line number, the name of its test or group, or "". Empty if the file could not be read.
    owners: list[str]
    skipped: set[Span]  # the tests and groups whose failure never counts

    def of_kind(self, *kinds: StatementKind) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind in kinds]

    @property
    def is_skeleton(self) -> bool:
        is_all_skipped = bool(self.tests) and all(self.skips(test.span[0]) for test in self.tests)
        return is_all_skipped and not self.of_kind("assertion")

    def skips(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.skipped)


class TestPatterns(NamedTuple):
    """A test lies in one of the folders and fits a glob or a regex. With neither, the tests are unknown."""

    folders: list[str]  # from the config's own; they may be globs
    globs: list[str]
    regexes: list[str]


UNKNOWN_TESTS = [TestPatterns([], [], [])]


class SkeletonRequest(NamedTuple):
    """Each text is on one line and holds no secret."""

    title: str
    area: str
    comments: list[str]
    route: Route | None
    framework: str
    root: str  # the folder in which the test runs
    path: str
    files: Collection[str]  # of the repository
    example_text: str  # of the nearest test
    example_framework: str
    module: str  # the changed code that it is about, if any
    module_text: str
    symbol: str  # the top-level definition that changed
    is_exported: bool
