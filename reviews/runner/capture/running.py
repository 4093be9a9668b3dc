"""Runs chosen tests on one side with the capturing hooks on. Their results count for nothing."""

from collections.abc import Sequence

from reviews.engine.differences.captured import Captured
from reviews.runner.attempt import Attempt
from reviews.runner.checkouts import run_in
from reviews.runner.context import Capturing, Tracing
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Target


def capture(side: PreparedSuite, targets: Sequence[Target], capturing: Capturing) -> tuple[Captured, Attempt]:
    edits = side.context.change.paths
    side.tracing = Tracing([edit.path if side.side == "head" else edit.old_path for edit in edits])
    side.capturing, side.captured, side.traces = capturing, Captured(), []
    attempt = run_in(side, targets)
    return side.captured, attempt
