"""Tests that look for text, a test id, a selector or a field that the change took away."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial

from reviews.engine.change import Change
from reviews.engine.deadline import check_deadline
from reviews.engine.impact import Impact
from reviews.engine.index.catalogues import FLAT_FORMATS
from reviews.engine.index.classes import is_catalogue
from reviews.engine.index.inventory.expectations import ExpectationCache
from reviews.engine.index.symbols.anchors import anchor
from reviews.engine.languages.expectations.reader import names_in
from reviews.engine.languages.expectations.records import Expectation, Matcher, Rule
from reviews.engine.languages.expectations.usage import uses_database
from reviews.engine.languages.registry import language_or_plain
from reviews.engine.ports import FactStore
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.losses import Loss, Losses
from reviews.engine.stale_tests.matching import is_distinctive, is_whole, wanted_words
from reviews.engine.stale_tests.providers import Providers
from reviews.engine.stale_tests.reach import Reach
from reviews.engine.stale_tests.reasons import old_value, value_reason
from reviews.engine.stale_tests.records import Stale, was_updated
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.text_match import text_matches
from reviews.engine.stale_tests.unchecked import Unchecked

# Attributes that nearly every page has, or that a framework writes by itself.
COMMON_ATTRIBUTES = ("type", "role", "method", "target", "rel", "style", "href", "src", "action", "value")


def stale_values(
    change: Change,
    scope: ChangeScope,
    impact: Impact,
    store: FactStore,
    reach: Reach,
    sources: Sources,
    unchecked: Unchecked,
) -> Iterator[Stale]:
    losses = Losses(change, store)
    for file in scope.behavioural_files:
        with unchecked.noting(file.path):
            losses.add(file)
    if not losses.paths:
        return
    # A catalogue or a schema reaches tests by ways that the graph does not show.
    is_indirect = any(is_catalogue(path) or path.endswith(".prisma") for path in losses.paths)
    users = reach.users(path for path in losses.paths if not path.endswith(".prisma"))
    readers = ExpectationCache(change.head, store, _candidates(change, impact, reach, losses.paths, users))
    check = _ValueCheck(readers, reach, losses, Providers(scope, reach, sources))
    may_give = cache(losses.may_give)
    # Short files first, so that one huge file cannot use up the time of all the others.
    for path, text in sorted(readers.texts.items(), key=lambda item: len(item[1])):
        with unchecked.noting(path):
            if is_indirect or reach.in_browser(path) or not users.isdisjoint(reach.starts(path)):
                fields = (name for name in names_in(text, losses.fields) if check.may_read(path, name))
                found = readers.of(path).expected(may_give, fields)
            elif language_or_plain(path).loads_by_name:
                # It may still get a sentence from a template that is found by a computed name.
                found = readers.of(path).expected(lambda literal: b" " in literal and may_give(literal), ())
            else:
                continue
            for expected in found:
                if not was_updated(scope.by_path.get(path), expected.line):
                    with unchecked.noting(f"{path}:{expected.line}"):
                        yield from check.stale(path, expected)
    readers.save()


class _ValueCheck:
    def __init__(self, readers: ExpectationCache, reach: Reach, losses: Losses, providers: Providers) -> None:
        self._neighbours = lru_cache(1)(self._looked_for_around)
        self._own_data = cache(self._tests_with_data)
        self._giving = cache(losses.giving)
        self._fields = losses.fields
        self._readers = readers
        self._reach = reach
        self._providers = providers

    def may_read(self, path: str, field: str) -> bool:
        files = self._fields[field]
        if is_distinctive(Matcher("field", field)) or any(file.endswith(".prisma") for file in files):
            return True
        return not files.isdisjoint(self._reach.near(path))

    def stale(self, path: str, expected: Expectation) -> Iterator[Stale]:
        wanted = expected.wanted
        giving = self._giving(wanted)
        losses = list(giving.values()) if _is_specific(wanted) else self._swapped(path, wanted, giving)
        if losses and self._is_own_data(path, expected):
            # A key that the test sends and reads back is stale all the same, once the source has renamed it.
            losses = self._swapped(path, wanted, giving) if wanted.kind == "field" else []
        neighbours = partial(self._neighbours, path, expected)
        for loss in losses:
            check_deadline()
            if basis := self._providers.basis_of_loss(path, wanted, loss, neighbours):
                hunk, old_line = loss.place(wanted)
                now = self._providers.in_other_element(loss) or self._providers.successor(loss, wanted)
                reason = value_reason(wanted, loss, now)
                old, changed_line = old_value(wanted, loss), anchor(hunk, old_line)
                yield Stale(
                    path, expected.line, expected.title, old, reason, loss.file.path, changed_line, basis
                )
                return

    def _swapped(self, path: str, wanted: Matcher, giving: dict[str, Loss]) -> list[Loss]:
        """A plain word or an address counts where a file next to the test has another in its place."""
        if not giving or wanted.rule in ("pattern", "present") or not any(map(str.isalpha, wanted.value)):
            return []
        near = (
            giving[each] for each, steps in self._reach.near(path).items() if steps <= 1 and each in giving
        )
        alike = (loss for loss in near if wanted.rule == "exact" or is_whole(loss.item, wanted))
        return [loss for loss in alike if self._providers.successor(loss, wanted)]

    def _is_own_data(self, path: str, expected: Expectation) -> bool:
        """What another test of the file types or mocks is of no use to this one."""
        files = (each for each in self._reach.with_helpers([path]) if each in self._readers.texts)
        titles = (title for each in files for title in self._own_data(each, expected.wanted))
        return any(not expected.title or title in ("", expected.title) for title in titles)

    def _tests_with_data(self, path: str, wanted: Matcher) -> set[str]:
        """The titles of the file's tests that type or mock the value themselves."""
        sought = sorted(set(wanted_words(wanted)), key=lambda word: (-len(word), word))
        given = (
            each
            for word in sought[: None if wanted.rule == "pattern" else 1]
            for each in self._readers.of(path).given(word)
        )
        return {title for title, value in set(given) if _is_among(value, wanted)}

    def _looked_for_around(self, path: str, expected: Expectation) -> list[Matcher]:
        around = dict.fromkeys(each.wanted for each in self._readers.of(path).around(expected))
        return [each for each in around if each.kind not in ("field", "column") and _is_specific(each)]


def _candidates(change: Change, impact: Impact, reach: Reach, losing: set[str], users: set[str]) -> list[str]:
    """The tests that may get a value from one of the files, and their helpers. Reading a test is costly."""
    users = reach.selected if any(map(is_catalogue, losing)) else users
    is_unlinked = any(path.endswith(FLAT_FORMATS) for path in losing)  # the graph leads from these to no code
    specs = {
        path
        for path, test in impact.inventory.items()
        if path in reach.browser_tests
        or (is_unlinked and test.framework == "testing-library")
        or (path in reach.selected and (path in users or test.visits))
        or (language_or_plain(path).loads_by_name and (path in reach.selected or test.visits))
    }
    if any(path.endswith(".prisma") for path in losing):
        texts = change.head.texts(reach.selected.intersection(impact.inventory))
        specs.update(path for path, text in texts.items() if uses_database(text))
    return sorted(reach.with_helpers(specs))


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
