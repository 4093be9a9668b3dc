"""Decides whether the change caused a failure, from the same tests' results on the base."""

import posixpath
import re
from collections.abc import Sequence
from typing import Literal

from reviews.engine.schema import TITLE_JOIN, Cause
from reviews.runner.results import MISSING_SURROUNDINGS, Case

Finding = Cause | Literal["could_not_run"]
# What differs between two runs of one failure.
VOLATILE = re.compile(
    r"\S*localdost-run-\w+|/(?:private/)?(?:tmp|var/folders)/\S+|\b0x[0-9a-f]{6,}|\bid='?\d{9,}"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.\d+"
    r"|(?<=localhost:)\d+|(?<=127\.0\.0\.1:)\d+|(?<=[a-z]):\d+:\d+\b"
)


def find_cause(
    failure: Case,
    retried: Case | None,
    on_base: Sequence[Case] | None,
    base_stopped: bool,
    is_file_unchanged: bool = False,
) -> Finding:
    """`on_base` holds the base's results for the failure's file, and is None when the file is new."""
    is_setup = failure.failure == "setup"
    if_new: Finding = (
        "could_not_run" if is_setup and MISSING_SURROUNDINGS.search(failure.message) else "change"
    )
    if on_base is None:
        return if_new
    twin = next((case for case in on_base if case.title == failure.title), None)
    if twin is None:
        # A whole file or class that fails to load stands for each test in it, on either side.
        related = [
            case
            for case in on_base
            if _contains(case.title, failure.title) or _contains(failure.title, case.title)
        ]
        if any(case.failure != "setup" and case.result != "not_run" for case in related):
            return "change" if is_setup else if_new
        if related:
            return "could_not_run" if is_setup else "unknown"
        return "unknown" if base_stopped else if_new
    if twin.result == "passed":
        return "change"
    if twin.result == "skipped":
        return if_new
    if twin.result != "failed":
        return "unknown"
    if twin.failure == "setup":
        return "could_not_run" if is_setup else "unknown"
    if is_file_unchanged and _fails_elsewhere(failure, retried, twin):
        return "change"
    return "preexisting" if is_same_failure(failure, retried, twin) else "change"


def is_same_failure(first: Case, retried: Case | None, on_base: Case) -> bool:
    """A word that differs between the head's own two attempts, such as a random id, is not compared."""
    ours, theirs = _words(first.summary), _words(on_base.summary)
    again = _words(retried.summary) if retried and retried.result == "failed" else ours
    if theirs in (ours, again):
        return True
    return len(ours) == len(again) == len(theirs) and all(
        one == other or one != two for one, two, other in zip(ours, again, theirs, strict=True)
    )


def _fails_elsewhere(first: Case, retried: Case | None, on_base: Case) -> bool:
    """Two checks in one test often fail with the same words, such as "False is not true"."""
    ours, theirs = _lines(first) | _lines(retried or first), _lines(on_base)
    return bool(ours and theirs - ours)


def _lines(case: Case) -> set[str]:
    """The lines of the test's own file that its stack passes through."""
    name = re.escape(posixpath.basename(case.path))
    return set(re.findall(rf'(?<![\w.-]){name}(?::|", line )(\d+)', case.message))


def _contains(group: str, title: str) -> bool:
    return not group or title.startswith(group + TITLE_JOIN)


def _words(summary: str) -> list[str]:
    return VOLATILE.sub("?", summary[:20_000]).split()
