"""Turns a map's tests into targets, the likeliest to fail and the quickest first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from reviews.engine.change import Snapshot
from reviews.runner.recording.reach import Hit
from reviews.runner.recording.shapes import bits_of
from reviews.runner.recording.store import SuiteMap
from reviews.runner.results import Target

TEST_OVERHEAD_MS, FILE_OVERHEAD_MS = 10, 300  # what a tool spends beside the durations that it reports


class Ranked(NamedTuple):
    number: int
    because: str


def cost_of(suite: SuiteMap, number: int) -> int:
    _, title, milliseconds, _ = suite.summary.tests[number]
    return milliseconds + (TEST_OVERHEAD_MS if title else FILE_OVERHEAD_MS)


def rank(
    suite: SuiteMap, hits: Iterable[Hit], closeness: Callable[[str], float] = lambda path: 1
) -> list[Ranked]:
    """A test is likely to notice if few others execute the line, and that file is much of all it executes."""
    tests = suite.summary.tests
    chances: dict[int, float] = defaultdict(float)
    reasons: dict[int, str] = {}
    lines_in: dict[str, Counter[int]] = {}
    for hit in hits:
        if hit.path not in lines_in:
            lines_in[hit.path] = _lines_by_test(suite, hit.path)
        rarity = hit.tests.bit_count() ** -0.5 if hit.tests else 0
        reason = f"It executes {hit.path}:{hit.line}" if hit.line else f"It reads {hit.path}"
        for number in bits_of(hit.tests):
            focus = max(lines_in[hit.path][number], 1) / max(tests[number][3], 1)
            chances[number] += rarity * focus**0.5
            reasons.setdefault(number, reason)
    worth = {n: chance * closeness(tests[n][0]) / cost_of(suite, n) ** 0.5 for n, chance in chances.items()}
    return [Ranked(number, reasons[number]) for number in sorted(worth, key=lambda n: (-worth[n], n))]


def _lines_by_test(suite: SuiteMap, path: str) -> Counter[int]:
    record, counts = suite.record(path), Counter[int]()
    for tests, lines in Counter(record.tests if record else ()).items():
        for number in bits_of(tests):
            counts[number] += lines
    return counts


def as_targets(suite: SuiteMap, ranked: Iterable[Ranked], snapshot: Snapshot) -> list[Target]:
    """A test file that is not as it was recorded runs whole, as it may have other tests now."""
    summary = suite.summary
    titles: dict[str, list[str]] = defaultdict(list)
    reasons: dict[str, str] = {}
    for number, because in ranked:
        path, title, *_ = summary.tests[number]
        if path in snapshot.files:
            titles[path].append(title)
            reasons.setdefault(path, because)
    return [
        Target(
            path, tuple(own) if all(own) and summary.tree[path] == snapshot.files[path] else (), reasons[path]
        )
        for path, own in titles.items()
    ]
