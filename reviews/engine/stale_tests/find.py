"""The lines of tests that a change leaves stale."""

from functools import cache

from reviews.engine.change import Change
from reviews.engine.cuts import cuts
from reviews.engine.deadline import deadline
from reviews.engine.impact import Impact
from reviews.engine.ports import FactStore
from reviews.engine.schema import CodeRef, TestAtRisk
from reviews.engine.scope.records import ChangeScope
from reviews.engine.stale_tests.addresses import stale_addresses
from reviews.engine.stale_tests.members import stale_members
from reviews.engine.stale_tests.names import stale_names
from reviews.engine.stale_tests.reach import Reach
from reviews.engine.stale_tests.records import Stale
from reviews.engine.stale_tests.sources import Sources
from reviews.engine.stale_tests.unchecked import Unchecked
from reviews.engine.stale_tests.values import stale_values


def find_tests_at_risk(
    change: Change, scope: ChangeScope, impact: Impact, store: FactStore
) -> list[TestAtRisk]:
    """One item for each test and old value, at the first line that has it."""
    if not impact.inventory:
        return []
    reach = Reach(scope, impact)
    unchecked = Unchecked()
    sources = Sources(change.head, store)
    with deadline("The search for tests at risk", change.head):
        found = [
            *stale_names(change, scope, impact),
            *stale_members(change, scope, impact, reach, sources, unchecked),
            *stale_addresses(change, scope, impact),
            *stale_values(change, scope, impact, reach, sources, unchecked),
        ]
    sources.value_cache.save()
    cuts(change.head).update(unchecked.notes())
    first: dict[tuple[str, str, str], Stale] = {}
    for stale in sorted(found):
        first.setdefault((stale.path, stale.title, stale.old_value), stale)
    specs = cache(reach.specs)
    return [
        TestAtRisk(
            path=stale.path,
            title=stale.title or None,
            test_line=stale.line,
            old_value=stale.old_value,
            reason=stale.reason,
            evidence=CodeRef(file=stale.changed_file, line=stale.changed_line),
            specs=[] if impact.inventory[stale.path].is_spec else specs(stale.path),
            basis=stale.basis,
        )
        for stale in first.values()
    ]
