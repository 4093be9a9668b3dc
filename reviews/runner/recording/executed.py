"""Which changed lines the tests executed."""

from collections.abc import Sequence

from reviews.engine.schema import LineCoverage
from reviews.engine.scope.records import ChangeScope
from reviews.runner.context import RunContext
from reviews.runner.recording.records import SuiteRecord


def executed_lines(
    context: RunContext, scope: ChangeScope, records: Sequence[SuiteRecord]
) -> LineCoverage | None:
    return None
