"""Every suite of a commit, and the test files that belong to each."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from reviews.engine.change import Snapshot
from reviews.engine.config.suites import Suite
from reviews.engine.globs import glob_matcher
from reviews.engine.index.classes import is_fixture, specs_outside_inventory
from reviews.engine.index.inventory.read import read_inventory
from reviews.engine.languages.registry import grammar_of
from reviews.engine.paths import extension
from reviews.repos.facts_cache import open_facts
from reviews.runner.detect import SuiteFinder
from reviews.runner.manifests import is_within
from reviews.runner.other_tools import bears_on


def spec_files(snapshot: Snapshot) -> list[str]:
    """What the source and the runners' settings suggest. Only a runner knows for sure."""

    def find() -> list[str]:
        with open_facts() as facts:
            specs = {path for path, file in read_inventory(snapshot, facts).items() if file.is_spec}
        specs.update(specs_outside_inventory(snapshot.files))
        return [path for path in snapshot.files if path in specs and not is_fixture(path)]

    return snapshot.once("spec files", find)


def language_of(path: str) -> str:
    grammar = grammar_of(path)
    return "script" if grammar in ("typescript", "tsx") else grammar or extension(path)


class Suites:
    def __init__(self, snapshot: Snapshot, declared: Iterable[Suite]) -> None:
        self.finder = SuiteFinder(snapshot, declared)

    @property
    def specs(self) -> list[str]:
        return spec_files(self.finder.snapshot)

    @cached_property
    def owners(self) -> dict[str, Suite | None]:
        return self.finder.assign(self.specs)

    @cached_property
    def by_name(self) -> dict[str, Suite]:
        """Inner packages first, and Django before pytest, as the later tool may find their tests too."""
        ordered = sorted(
            self.finder.all(self.specs),
            key=lambda suite: (
                suite.framework == "playwright",
                -len(suite.folder),
                suite.framework not in ("django", "unittest"),
            ),
        )
        return {suite.name: suite for suite in ordered}

    def files_of(self, suite: Suite) -> list[str]:
        if suite.tests:
            return [*filter(glob_matcher(suite.tests), self.specs)]
        return [path for path, owner in self.owners.items() if owner and owner.name == suite.name]

    def commands_for(self, path: str) -> list[Suite]:
        """No import graph reaches their tests, so any change that bears on such a suite runs it whole."""
        return [
            suite
            for suite in self.by_name.values()
            if suite.framework == "command"
            and (is_within(path, suite.folder) if suite in self.finder.declared else bears_on(suite, path))
        ]

    @property
    def without_a_tool(self) -> list[str]:
        return [path for path, owner in self.owners.items() if not owner]

    def left_to_others(self, suite: Suite, has_taken: Callable[[Suite, str], bool]) -> Collection[str]:
        """Files that this suite's tool may find, and that are another suite's.

        A guess at the owner is not enough: review.yml says so, or that suite has taken the file.
        """
        is_detected, own = suite not in self.finder.declared, set(self.files_of(suite))
        return {
            path
            for path, owner in self.owners.items()
            if owner and path not in own and (owner.tests or (is_detected and has_taken(owner, path)))
        }
