"""Files on disk that a review reads beside the repository: a config to try, and coverage reports."""

import os
from typing import Literal

from reviews.engine.change import Change
from reviews.engine.coverage.changed_lines import USUAL_REPORTS
from reviews.engine.coverage.formats import read_report
from reviews.engine.errors import InputError
from reviews.engine.limits import KB, MAX_REPORT_BYTES
from reviews.engine.options import CoverageReport
from reviews.repos.ranges import git_of


def read_file(path: str, most_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > most_bytes
            data = b"" if too_large else file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if too_large or len(data) > most_bytes:
        raise InputError(f"{path} is over the limit of {most_bytes // KB:,} KB. Give a smaller file.")
    return data


def named_report(path: str, measured_at: Literal["head", "base"], change: Change) -> CoverageReport:
    """A report that a user names must be usable, so a broken one is an error and not a note."""
    data = read_file(path, MAX_REPORT_BYTES)
    read_report(path, data, (changed.path for changed in change.paths))
    inside = os.path.relpath(path, git_of(change).folder)
    return CoverageReport(path if inside.startswith("..") else inside, data, measured_at)


def working_tree_reports(change: Change) -> list[CoverageReport]:
    """Uncommitted reports in the usual places. One that is older than an edit is stale."""
    root = git_of(change).folder
    changed = (os.path.join(root, path.path) for path in change.paths if not path.path.startswith("coverage"))
    last_edit = max((os.lstat(file).st_mtime for file in changed if os.path.lexists(file)), default=0)
    reports = []
    for name in USUAL_REPORTS:
        path = os.path.join(root, name)
        if name in change.base.files or not os.path.isfile(path) or os.path.realpath(path) != path:
            continue
        if os.path.getmtime(path) < last_edit:
            reports.append(CoverageReport(name, b"", "stale"))
        else:
            reports.append(CoverageReport(name, read_file(path, MAX_REPORT_BYTES), "head"))
    return reports
