"""The lines of tests that a change leaves stale."""

from reviews.engine.change import Change
from reviews.engine.impact.study import Impact
from reviews.engine.ports import FactStore
from reviews.engine.schema import TestAtRisk
from reviews.engine.scope.records import ChangeScope


def find_tests_at_risk(
    change: Change, scope: ChangeScope, impact: Impact, store: FactStore
) -> list[TestAtRisk]:
    return []
