"""Tests that look for text, a test id, a selector or a field that the change took away."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import islice

from reviews.engine.change import Change
from reviews.engine.deadline import check_deadline
from reviews.engine.impact import Impact
from reviews.engine.index.catalogues import FLAT_FORMATS
from reviews.engine.index.classes import is_catalogue
from reviews.engine.index.inventory.expectations import ExpectationCache
from reviews.engine.index.symbols.anchors import anchor
from reviews.engine.languages.expectations.reader import names_in
from reviews.engine.languages.expectations.records import Expectation, Matcher, Rule
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.schema import Basis
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.losses import Loss, Losses
from reviews.engine.stale_tests.matching import is_distinctive, is_whole, wanted_words
from reviews.engine.stale_tests.providers import Providers
from reviews.engine.stale_tests.reach import Reach
from reviews.engine.stale_tests.reasons import old_value, value_reason
from reviews.engine.stale_tests.records import Stale, was_updated
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.successors import successor_of
from reviews.engine.stale_tests.text_match import text_matches
from reviews.engine.stale_tests.unchecked import Unchecked

# Attributes that nearly every page has, or that a framework writes by itself.
COMMON_ATTRIBUTES = ("type", "role", "method", "target", "rel", "style", "href", "src", "action", "value")


def stale_values(
    change: Change, scope: ChangeScope, impact: Impact, reach: Reach, sources: Sources, unchecked: Unchecked
) -> Iterator[Stale]:
    losses = Losses(change, sources.store, sources.value_cache)
    for file in scope.behavioural_files:
        with unchecked.noting(file.path):
            losses.add(file)
    if not losses.paths:
        return
    readers = ExpectationCache(change.head, sources.store, _candidates(impact, reach, losses.paths))
    check = _ValueCheck(readers, reach, losses, sources, Providers(change.head, scope, reach, sources))
    # Short files first, so that one huge file cannot use up the time of all the others.
    for path in sorted(readers.texts, key=lambda path: len(readers.texts[path])):
        with unchecked.noting(path):
            for expected in check.suspects(path):
                if not was_updated(scope.by_path.get(path), expected.line):
                    with unchecked.noting(f"{path}:{expected.line}"):
                        for loss, basis in islice(check.causes(path, expected), 1):
                            title = readers.of(path).title_at(expected.line)
                            yield _stale(path, title, expected, loss, basis, sources)
    readers.save()


def _stale(path: str, title: str, expected: Expectation, loss: Loss, basis: Basis, sources: Sources) -> Stale:
    wanted = expected.wanted
    old, reason = old_value(wanted, loss), value_reason(wanted, loss, sources)
    changed_line = anchor(*loss.place(wanted))
    return Stale(path, expected.line, title, old, reason, loss.file.path, changed_line, basis)


class _ValueCheck:
    def __init__(
        self, readers: ExpectationCache, reach: Reach, losses: Losses, sources: Sources, providers: Providers
    ) -> None:
        self._reader = readers.of
        self._neighbours = lru_cache(1)(self._looked_for_around)
        self._own_data = cache(self._tests_with_data)
        self._may_give = cache(losses.may_give)
        self._giving = cache(losses.giving)
        self._fields = losses.fields
        self._texts = readers.texts
        self._sources = sources
        self._reach = reach
        self._providers = providers

    def suspects(self, path: str) -> list[Expectation]:
        fields = (name for name in names_in(self._texts[path], self._fields) if self._may_read(path, name))
        return self._reader(path).expected(self._may_give, fields)

    def _may_read(self, path: str, field: str) -> bool:
        return is_distinctive(Matcher("field", field)) or any(
            file.endswith(".prisma") or self._reach.is_near(path, file) for file in self._fields[field]
        )

    def causes(self, path: str, expected: Expectation) -> Iterator[tuple[Loss, Basis]]:
        wanted = expected.wanted
        giving = self._giving(wanted)
        losses = list(giving.values()) if _is_specific(wanted) else self._swapped(path, wanted, giving)
        if not losses or self._is_own_data(path, expected) or self._reader(path).skips(expected.offset):
            return
        neighbours = partial(self._neighbours, path, expected)
        for loss in losses:
            check_deadline()
            if basis := self._providers.basis_of_loss(path, wanted, loss, neighbours):
                yield loss, basis

    def _swapped(self, path: str, wanted: Matcher, giving: dict[str, Loss]) -> list[Loss]:
        """A plain word or an address counts where a file next to the test has another in its place."""
        if not giving or wanted.rule in ("pattern", "present") or not any(map(str.isalpha, wanted.value)):
            return []
        near = (loss for file, loss in giving.items() if self._reach.is_near(path, file, steps=1))
        alike = (loss for loss in near if wanted.rule == "exact" or is_whole(loss.item, wanted))
        return [loss for loss in alike if successor_of(wanted, loss, self._sources)]

    def _is_own_data(self, path: str, expected: Expectation) -> bool:
        """What another test of the file types or mocks is of no use to this one."""
        files = (each for each in self._reach.with_helpers([path]) if each in self._texts)
        titles = (title for each in files for title in self._own_data(each, expected.wanted))
        own = self._reader(path).title_at(expected.line)
        return any(not own or title in ("", own) for title in titles)

    def _tests_with_data(self, path: str, wanted: Matcher) -> set[str]:
        """The titles of the file's tests that type or mock the value themselves."""
        sought = sorted(set(wanted_words(wanted)), key=lambda word: (-len(word), word))
        given = (
            each
            for word in sought[: None if wanted.rule == "pattern" else 1]
            for each in self._reader(path).given(word)
        )
        return {self._reader(path).title_at(line) for value, line in set(given) if _is_among(value, wanted)}

    def _looked_for_around(self, path: str, expected: Expectation) -> list[Matcher]:
        around = dict.fromkeys(each.wanted for each in self._reader(path).around(expected))
        return [each for each in around if each.kind not in ("field", "column") and _is_specific(each)]


def _candidates(impact: Impact, reach: Reach, losing: set[str]) -> list[str]:
    """The tests that may get a value from one of the files, and their helpers. Reading a test is costly."""
    is_unlinked = any(path.endswith(FLAT_FORMATS) for path in losing)  # the graph leads from these to no code
    is_indirect = any(is_catalogue(path) or path.endswith(".prisma") for path in losing)
    users = reach.selected if is_indirect else reach.users(losing)
    return reach.with_helpers(
        path
        for path, test in impact.inventory.items()
        if path in reach.browser_tests
        or (path in reach.selected and (path in users or test.visits))
        or (is_unlinked and test.framework == "testing-library")
        or (language_or_plain(path).loads_by_name and (path in reach.selected or test.visits))
    )


def _is_specific(wanted: Matcher) -> bool:
    """False for a value that could as well come from a library, from data or from a route."""
    if wanted.kind == "attribute":
        return wanted.attribute not in COMMON_ATTRIBUTES and (
            wanted.rule != "present" or "-" in wanted.attribute
        )
    if not any(len(word) > 1 and not word.isdigit() for word in wanted_words(wanted)):
        return False
    if wanted.kind in ("value", "argument"):
        return not wanted.value.startswith(("/", "\\/")) and (
            is_distinctive(wanted) or wanted.value.istitle() or wanted.value.isupper()
        )
    return True


def _is_among(given: str, wanted: Matcher) -> bool:
    if wanted.kind == "column":
        return False
    value = wanted.attribute if wanted.rule == "present" else wanted.value
    if wanted.kind == "field" or (wanted.kind == "text" and wanted.rule == "exact"):
        return f">{value}<" in f">{given}<"
    if wanted.kind in ("testid", "class", "attribute") and wanted.rule in ("exact", "present"):
        # Alone, as a property of a mock is, or in the test's own markup.
        return given == value or (
            "<" in given and re.search(rf"(?<![\w-]){re.escape(value)}(?![\w-])", given) is not None
        )
    rule: Rule = "pattern" if wanted.rule == "pattern" else "contains"
    return text_matches(given, value, rule, generous=False)
