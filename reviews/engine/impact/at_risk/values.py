"""Tests that look for text, a test id, a selector or a field that the change took away."""

import re
from collections.abc import Iterator
from functools import cache

from reviews.engine.change import Change
from reviews.engine.impact.at_risk.catalogues import Catalogue, language_of
from reviews.engine.impact.at_risk.losses import Losses
from reviews.engine.impact.at_risk.matching import fits, wanted_words
from reviews.engine.impact.at_risk.reach import BROWSERS, Reach
from reviews.engine.impact.at_risk.reasons import old_value, value_reason
from reviews.engine.impact.at_risk.records import Stale, anchor, was_updated
from reviews.engine.impact.at_risk.signs import Scene, is_distinctive
from reviews.engine.impact.at_risk.sources import Sources
from reviews.engine.impact.at_risk.supply import Supply
from reviews.engine.impact.cuts import cuts
from reviews.engine.impact.inventory.expectations import read_expectations, uses_database
from reviews.engine.impact.inventory.records import Expectation, Rule, Wanted
from reviews.engine.impact.study import Impact
from reviews.engine.ports import FactStore
from reviews.engine.scope.records import ChangeScope

NEIGHBOURS_EACH_WAY = 4
UNLINKED_CATALOGUES = (".ftl", ".properties")
PASSED_OVER = "Tests at risk: a value that very many files hold or lose was not checked in all of them."
# Attributes that nearly every page has, or that a framework writes by itself.
COMMON_ATTRIBUTES = ("type", "role", "method", "target", "rel", "style", "href", "src", "action", "value")


def stale_values(
    change: Change, scope: ChangeScope, impact: Impact, store: FactStore, reach: Reach, sources: Sources
) -> Iterator[Stale]:
    losses = Losses(scope, Catalogue(change.base, store))
    if not losses.paths:
        return
    tests = read_expectations(
        change.head, store, _candidates(change, impact, reach, losses.paths), losses.values
    )
    supply = Supply(scope, impact.graph, reach, sources)
    giving = cache(losses.giving)

    @cache
    def brings_itself(path: str, title: str, wanted: Wanted) -> bool:
        """What another test of the file types or mocks is of no use to this one."""
        return any(
            _is_among(given, wanted)
            for each in reach.with_helpers([path])
            if each in tests
            for owner, given in tests[each].given.items()
            if not title or owner in ("", title)
        )

    for path, test in tests.items():
        for index, (wanted, line, title) in enumerate(test.expected):
            if not giving(wanted) or not _is_telling(wanted) or was_updated(scope.by_path.get(path), line):
                continue
            if brings_itself(path, title, wanted):
                continue
            scene = Scene(path, _neighbours(test.expected, index), len(giving(wanted)))
            loss = next((each for each in giving(wanted) if supply.is_cut_off(scene, wanted, each)), None)
            if loss:
                hunk, old_line = loss.place(wanted)
                reason = value_reason(wanted, loss, supply.successor(loss, hunk))
                yield Stale(
                    path, line, title, old_value(wanted, loss), reason, loss.file.path, anchor(hunk, old_line)
                )
    if losses.is_cut or supply.is_cut:
        cuts(change.head).add(PASSED_OVER)


def _candidates(change: Change, impact: Impact, reach: Reach, losing: set[str]) -> list[str]:
    """The tests that may get a value from one of the files, and their helpers. Reading a test is costly."""
    schemas = {path for path in losing if path.endswith(".prisma")}
    users = reach.selected if any(map(language_of, losing)) else reach.users(losing - schemas)
    # No link leads from such a catalogue to the code that shows its messages.
    is_unlinked = any(path.endswith(UNLINKED_CATALOGUES) for path in losing)
    specs = {
        path
        for path, test in impact.inventory.items()
        if test.framework in BROWSERS
        or (is_unlinked and test.framework == "testing-library")
        or (path in reach.selected and (path in users or test.visits))
        or (path.endswith(".py") and (path in reach.selected or test.visits))
    }
    if schemas:
        texts = change.head.texts(reach.selected.intersection(impact.inventory))
        specs.update(path for path, text in texts.items() if uses_database(text))
    return sorted(reach.with_helpers(specs))


def _is_telling(wanted: Wanted) -> bool:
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


def _is_among(given: str, wanted: Wanted) -> bool:
    if wanted.kind == "column":
        return False
    value = wanted.attribute if wanted.rule == "present" else wanted.value
    if wanted.kind == "field" or (wanted.kind == "text" and wanted.rule == "exact"):
        return re.search(rf"(?m)(?:^|>){re.escape(value)}(?:$|<)", given) is not None
    if wanted.kind in ("testid", "class", "attribute") and wanted.rule in ("exact", "present"):
        # Alone, as a property of a mock is, or in the test's own markup.
        name = rf"(?<![\w-]){re.escape(value)}(?![\w-])"
        return any(line == value or ("<" in line and re.search(name, line)) for line in given.split("\n"))
    rule: Rule = "pattern" if wanted.rule == "pattern" else "contains"
    return any(fits(line, value, rule, generous=False) for line in given.split("\n"))


def _neighbours(expected: list[Expectation], index: int) -> list[Wanted]:
    own = expected[index]
    around = expected[max(index - NEIGHBOURS_EACH_WAY, 0) : index + NEIGHBOURS_EACH_WAY + 1]
    alike = (
        each.wanted for each in around if each.title == own.title and each.wanted.value != own.wanted.value
    )
    return [
        wanted
        for wanted in dict.fromkeys(alike)
        if wanted.kind not in ("field", "column") and _is_telling(wanted)
    ]
