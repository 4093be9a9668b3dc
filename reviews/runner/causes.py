"""Decides whether the change caused a failure, from the same tests' results on the base."""

import hashlib
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from reviews.engine.schema import TITLE_JOIN, Cause
from reviews.runner.results import Case

Explanation = Cause | Literal["could_not_run", "fails_differently"]
MAX_LEVELS = 20
# What differs between two runs of one failure.
VOLATILE = re.compile(
    r"(?<!\S)\S{0,300}localdost-run-\w+|/(?:private/)?(?:tmp|var/folders)/\S+|\b0x[0-9a-f]{6,}|\bid='?\d{9,}"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.\d+"
    r"|(?<=localhost:)\d+|(?<=127\.0\.0\.1:)\d+|(?<=[a-z]):\d+:\d+\b"
)


class FileOnBase:
    """The base's results for one file."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self.by_title = {case.title: case for case in cases}
        self._by_group: dict[str, list[Case]] = {}
        for case in self.by_title.values():
            for group in _groups(case.title):
                self._by_group.setdefault(group, []).append(case)

    def related(self, title: str) -> list[Case]:
        """A whole file or class that fails to load stands for each test in it, on either side."""
        above = [self.by_title[group] for group in _groups(title) if group in self.by_title]
        return above + self._by_group.get(title, [])


def find_cause(
    failure: Case,
    retried: Case | None,
    on_base: FileOnBase | None,
    base_stopped: bool,
    is_file_unchanged: bool = False,
) -> Explanation:
    """`on_base` is None when the file is new."""
    is_setup = failure.failure == "setup"
    if_new: Explanation = "could_not_run" if failure.lacks_surroundings else "change"
    if on_base is None:
        return if_new
    twin = on_base.by_title.get(failure.title)
    related = [twin] if twin else on_base.related(failure.title)
    if not related:
        return "unknown" if base_stopped else if_new
    if failure.was_interrupted and any(case.was_interrupted for case in related):
        return "could_not_run"
    if failure.failure == "hang" and is_merely_slow(related, (failure.duration_ms or 0) / 1000):
        return "unknown"
    if twin is None:
        if any(case.failure in (None, "assertion", "error") and case.result != "not_run" for case in related):
            return "change" if is_setup else if_new
        return "could_not_run" if is_setup else "unknown"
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
    if not _has_same_summary(failure, retried, twin):
        return "change"
    # The rest may be a dump of a whole page, which any edit alters, so it blames nobody.
    return "preexisting" if _has_same_detail(failure, retried, twin) else "fails_differently"


def fingerprint(case: Case) -> str:
    """Equal for two runs of a test that ended in just the same way. It gives no message away."""
    if case.result != "failed":
        return case.result
    told = () if case.was_interrupted else (_words(case.summary), _words(case.detail), sorted(_lines(case)))
    return hashlib.sha256(ascii((case.failure, told)).encode()).hexdigest()[:16]


def is_same_failure(first: Case, retried: Case | None, on_base: Case) -> bool:
    return _has_same_summary(first, retried, on_base) and _has_same_detail(first, retried, on_base)


def is_merely_slow(on_base: Iterable[Case], waited_seconds: float) -> bool:
    """Tests that need over half of the limit on the base may pass it on a busy machine."""
    return sum(case.duration_ms or 0 for case in on_base) > waited_seconds * 1000 / 2


def _has_same_summary(first: Case, retried: Case | None, on_base: Case) -> bool:
    """A word that differs between the head's own two attempts, such as a random id, is not compared."""
    ours, theirs = _words(first.summary), _words(on_base.summary)
    again = _words(retried.summary) if retried and retried.result == "failed" else ours
    if theirs in (ours, again):
        return True
    return len(ours) == len(again) == len(theirs) and all(
        one == other or one != two for one, two, other in zip(ours, again, theirs, strict=True)
    )


def _has_same_detail(first: Case, retried: Case | None, on_base: Case) -> bool:
    """Random values also shift a diff's lines, so where there are any, the order of words is not compared."""
    second = retried if retried and retried.result == "failed" else first
    ours, again, theirs = (re.findall(r"\w+", VOLATILE.sub("?", c.detail)) for c in (first, second, on_base))
    if ours == again:
        return ours == theirs
    steady = Counter(ours) & Counter(again)
    varying = max(len(ours), len(again)) - steady.total()
    return steady <= Counter(theirs) and len(theirs) - steady.total() <= 2 * varying


def _fails_elsewhere(first: Case, retried: Case | None, on_base: Case) -> bool:
    """Two checks in one test often fail with the same words, such as "False is not true"."""
    ours, theirs = _lines(first) | _lines(retried or first), _lines(on_base)
    return bool(ours and theirs - ours)


def _lines(case: Case) -> set[str]:
    """The lines of the test's own file that its stack passes through."""
    name = re.escape(posixpath.basename(case.path))
    return set(re.findall(rf'(?<![\w.-]){name}(?::|", line )(\d+)', case.message))


def _groups(title: str) -> list[str]:
    """From the whole file, which is "", inwards."""
    levels = title.split(TITLE_JOIN, MAX_LEVELS) if title else []
    return [TITLE_JOIN.join(levels[:depth]) for depth in range(len(levels))]


def _words(text: str) -> list[str]:
    return VOLATILE.sub("?", text).split()
