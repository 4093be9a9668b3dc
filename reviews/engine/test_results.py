"""Reads test runs: joins several into one, and finds an item's result in it."""

import re
from collections.abc import Sequence

from reviews.engine.schema import TITLE_JOIN, Cause, Result, TestCase, TestRun

# Of several results, the first here stands for all. A skip beside a pass does not undo the pass.
TELLING_FIRST: tuple[Result, ...] = ("failed", "not_run", "flaky", "passed", "skipped")
CAUSES: tuple[Cause | None, ...] = ("change", "unknown", "preexisting", None)


def join_runs(earlier: TestRun | None, later: TestRun) -> TestRun:
    """The later run replaces what it ran again. A gap in the earlier one stays until all of that is rerun."""
    if not earlier or (later.is_final and later.extent == "whole" and later.status == "complete"):
        return later
    whole = _whole_files(later)
    rerun = {(case.suite, case.path, case.title) for case in later.cases if case.result != "not_run"}
    kept = [
        case
        for case in earlier.cases
        if case.path not in whole and (case.suite, case.path, case.title) not in rerun
    ]
    known = {(case.suite, case.path, case.title) for case in kept}
    is_extra = not later.is_final and earlier.is_final  # it stands for no more than its own tests
    stopped = {suite.name for suite in earlier.suites if is_extra and suite.outcome != "ran"}
    later_suites = [suite for suite in later.suites if suite.name not in stopped]
    other_suites = [suite for suite in earlier.suites if suite.name not in {s.name for s in later_suites}]
    gap_remains = (
        any(map(_is_gap, kept))
        or any(suite.outcome != "ran" for suite in other_suites)
        or (is_extra and not any(map(_is_gap, earlier.cases)))
    )
    missing = list(dict.fromkeys([*(earlier.missing if gap_remains else []), *later.missing]))
    incomplete = later.status == "incomplete" or (gap_remains and earlier.status == "incomplete")
    return (earlier if is_extra else later).model_copy(
        update={
            "status": "incomplete" if incomplete else "complete",
            "suites": [*other_suites, *later_suites],
            "cases": [*kept, *(c for c in later.cases if (c.suite, c.path, c.title) not in known)],
            "partial": sorted({*earlier.partial, *later.partial} - whole - _whole_files(earlier)),
            "missing": missing,
        }
    )


def _is_gap(case: TestCase) -> bool:
    return case.cause == "unknown" or (case.result == "not_run" and not case.cause)


def _whole_files(run: TestRun) -> set[str]:
    unfinished = {case.path for case in run.cases if case.result == "not_run"}
    return {case.path for case in run.cases} - set(run.partial) - unfinished


class CaseIndex:
    def __init__(self, run: TestRun | None) -> None:
        self._partial = set(run.partial if run else ())
        self._by_path: dict[str, list[TestCase]] = {}
        for case in run.cases if run else ():
            self._by_path.setdefault(case.path, []).append(case)

    def cases(self, paths: Sequence[str], title: str | None) -> list[TestCase]:
        """The cases that speak for these files, or for one title in them. What did not run is among them."""
        if not any(path in self._by_path for path in paths):
            return []
        return [case for path in paths for case in self._in_file(path, title)]

    def _in_file(self, path: str, title: str | None) -> list[TestCase]:
        cases = self._by_path.get(path, [])
        if title and (named := [case for case in cases if has_title(case.title, title)]):
            return named
        if cases and path not in self._partial:
            return cases
        failures = [case for case in cases if case.result == "failed" and not (title and case.title)]
        return failures or [TestCase(path=path, title="", result="not_run")]


def has_title(full_title: str, title: str) -> bool:
    """Whether a runner's title, with its groups and parameters, names the test called `title`."""
    own = _levels(title)
    return any(_levels(name)[-len(own) :] == own for name in (full_title, full_title.partition("[")[0]))


def _levels(title: str) -> list[str]:
    return re.split(rf"{TITLE_JOIN}|::|(?<=\w)\.(?=test)", title.strip())


def most_telling(cases: Sequence[TestCase]) -> TestCase:
    return min(cases, key=lambda case: (TELLING_FIRST.index(case.result), CAUSES.index(case.cause)))
