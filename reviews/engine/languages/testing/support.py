"""What a language knows of its test frameworks. `affected` imports this, so the heavy parts are lazy."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from reviews.engine.languages.testing.records import SkeletonRequest, TestPatterns


class SkeletonWriter(Protocol):
    def file_name(self, words: list[str], example: str, module: str) -> str: ...

    def write(self, request: "SkeletonRequest") -> list[str]: ...


class TestSupport:
    """With these defaults, a language needs only its `queries/tests.scm`."""

    frameworks: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each with its markers; the first wins
    # Finds the titles far quicker than the query does: a regex from the line break before one to its `name`.
    title_pattern = ""
    # Its group is a string. It matches comments too, so that a quote inside one opens nothing.
    literal_pattern = b""  # without it, what tests expect is reported as not read
    config_name = ""  # a regex for the names of its runners' configs
    default_name = ""  # a regex for the paths that a runner takes unless its config says otherwise
    unit_mark = ".test."  # in the name of a test that runs the code which it imports, not a served app
    fixture_file = ""  # a runner loads it from each folder above a test
    tests_stand_beside_code = False
    empty_test = "0"  # can stand where a test stood

    def framework(self, text: str) -> str:
        return next((name for name, words in self.frameworks if any(word in text for word in words)), "")

    def is_spec(self, has_spec_name: bool, has_tests: bool, in_spec_folder: bool) -> bool:
        return has_spec_name

    def read_config(self, name: str, text: str) -> "list[TestPatterns]":
        """Of a file whose name fits `config_name`."""
        return []

    def with_optional_imports(self, path: str, code: str, is_removed: Callable[[str], bool]) -> str:
        """So that a name which a change removed fails the tests that use it, and not the whole file."""
        return code

    def skeleton_writer(self) -> SkeletonWriter | None:
        """None if no tests are drafted in this language."""
        return None
