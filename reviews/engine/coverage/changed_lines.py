"""Changed lines by supplied reports. A statement of which no report speaks is unknown, never missed."""

from collections.abc import Iterator, Sequence

from reviews.engine.change import Change, Snapshot
from reviews.engine.coverage.counting import ChangedCode, is_executable, measurable_files
from reviews.engine.coverage.formats import read_report
from reviews.engine.coverage.paths import locate
from reviews.engine.errors import InputError
from reviews.engine.options import CoverageReport
from reviews.engine.schema import LineCoverage
from reviews.engine.scope.records import ChangeScope, FileScope
from reviews.engine.wording import listing

USUAL_REPORTS = (
    "coverage/lcov.info",
    "coverage/coverage-final.json",
    "coverage/cobertura-coverage.xml",
    "coverage.xml",
)


def measure_changed_lines(
    change: Change, scope: ChangeScope, given: Sequence[CoverageReport]
) -> tuple[LineCoverage | None, list[str]]:
    """The coverage, when a report exists, and notes on what could not be used."""
    files = measurable_files(scope)
    reports = list(given or _committed_reports(change, scope))
    if not files or not reports:
        return None, []
    notes = [
        f"{r.name} is older than the change, so it was not used." for r in reports if r.measured_at == "stale"
    ]
    at_head = any(report.measured_at == "head" for report in reports)
    reports = [report for report in reports if report.measured_at == ("head" if at_head else "base")]
    lengths = {
        file.path if at_head else file.old_path: len(file.new_lines if at_head else file.old_lines)
        for file in files
    }

    hits: dict[str, dict[int, bool]] = {}
    used = []
    for report in reports:
        try:
            notes += _add_report(report, change.head if at_head else change.base, lengths, hits)
        except InputError as error:
            notes.append(str(error))
        else:
            used.append(report.name)
    if not used:
        return None, notes
    if not at_head:
        notes.append("Coverage was measured on the base, so it says nothing of added lines.")
    measured = []
    for file in files:
        own = hits.get(file.path, {}) if at_head else _moved(file, hits.get(file.old_path, {}))
        if own or is_executable(file.path):
            measured.append(ChangedCode(file).measure(own))
    return LineCoverage(measured_at="head" if at_head else "base", reports=used, files=measured), notes


def _committed_reports(change: Change, scope: ChangeScope) -> Iterator[CoverageReport]:
    """A report in the tree counts for the head only when this very change wrote it."""
    for path, text in change.head.texts(USUAL_REPORTS).items():
        yield CoverageReport(path, text.encode(), "head" if path in scope.by_path else "base")


def _add_report(
    report: CoverageReport, snapshot: Snapshot, lengths: dict[str, int], hits: dict[str, dict[int, bool]]
) -> list[str]:
    records = read_report(report.name, report.data, lengths)
    located = locate([record.paths for record in records], snapshot.files, report.name)
    if not any(located):
        raise InputError(f"{report.name} names no file of this repository, so it was not used.")
    notes = []
    for record, paths in zip(records, located, strict=True):
        if lengths.keys().isdisjoint(paths):
            continue
        if len(paths) > 1:
            notes.append(f"{report.name} has an ambiguous entry that counts for none of {listing(paths)}.")
        elif max(record.hits, default=0) > lengths[paths[0]] + 1:
            notes.append(f"{report.name} is stale for {paths[0]}: it names lines past the end of the file.")
        else:
            known = hits.setdefault(paths[0], {})
            known.update({line: hit or known.get(line, False) for line, hit in record.hits.items()})
    return list(dict.fromkeys(notes))


def _moved(file: FileScope, base_hits: dict[int, bool]) -> dict[int, bool]:
    """A modified line takes the hits of the line that it replaces."""
    replaced = {
        old: new
        for hunk in file.hunks
        for (old, _), (new, _) in zip(hunk.removed_lines(), hunk.added_lines(), strict=False)
    }
    return {new: hit for old, hit in base_hits.items() if (new := replaced.get(old) or file.kept_line(old))}
