"""Signals that come from the change as a whole, or from earlier stages."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from reviews.engine.coverage.findings import missed_words
from reviews.engine.index.classes import is_code
from reviews.engine.schema import LineCoverage, TestAtRisk
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.signals.hits import Hit
from reviews.engine.signals.settings import first_anchor
from reviews.engine.wording import count

if TYPE_CHECKING:
    from reviews.engine.impact import Impact

LARGE_FILES = 40
LARGE_LINES = 1500


def behavioural_lines(file: FileScope) -> int:
    return sum(len(hunk.added) + len(hunk.removed) for hunk in file.behavioural_hunks)


def why_large(scope: ChangeScope, impact: "Impact") -> tuple[FileScope, str] | None:
    """The file to cite and a sentence, when the change is large or touches a hub."""
    files = [file for file in scope.behavioural_files if file.file_class in ("source", "config", "migration")]
    files = [file for file in files if file.status != "removed" or is_code(file.path)]
    lines = sum(map(behavioural_lines, files))
    if len(files) > LARGE_FILES or lines > LARGE_LINES:
        size = f"{count(lines, 'line')} in {count(len(files), 'file')}"
        return max(files, key=behavioural_lines), f"The change is large: {size}"
    hubs = set(impact.affected.hubs)
    if hub := next((file for file in files if file.path in hubs), None):
        return hub, f"{count(len(impact.graph.outside_importers(hub.path)), 'file')} import {hub.path}"
    return None


def change_hits(
    scope: ChangeScope, impact: "Impact", tests_at_risk: Sequence[TestAtRisk], coverage: LineCoverage | None
) -> Iterator[Hit]:
    sources = [file for file in scope.behavioural_files if file.file_class == "source" and file.hunks]
    if sources and not any(file.file_class == "test" for file in scope.behavioural_files):
        largest = max(sources, key=behavioural_lines)
        detail = f"{count(len(sources), 'source file')} changed, and no test did"
        yield Hit("tests_untouched", largest.path, first_anchor(largest), detail, 2)
    if large := why_large(scope, impact):
        yield Hit("large_change", large[0].path, first_anchor(large[0]), large[1], 3)
    for test in tests_at_risk:
        if test.evidence:
            yield Hit(
                "selector_drift", test.evidence.file, test.evidence.line, f"{test.path}: {test.reason}", 5
            )
    for route in impact.route_changes:
        if route.old:
            fate = (
                f"moved to {route.new.label}" if route.new and route.kind == "moved" else f"was {route.kind}"
            )
            yield Hit("route_changed", route.file, route.line, f"{route.old.label} {fate}", 4)
    for name in impact.removed_names:
        if name.uses:
            yield Hit("public_api", name.file, name.line, f"{name.name} is gone and still in use", 5)
    for measured in coverage.files if coverage else ():
        if coverage and measured.missed:
            yield Hit(
                "uncovered_lines", measured.file, measured.missed[0], missed_words(measured, coverage), 3
            )
