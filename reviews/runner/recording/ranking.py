"""Orders a map's tests: the likeliest to fail and the quickest first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from reviews.engine.index.records import SelectedTest
from reviews.runner.recording.reach import Hit
from reviews.runner.recording.shapes import bits_of
from reviews.runner.recording.store import SuiteMap

UNLINKED = 0.3  # the confidence in a test that the graph does not reach
FAILED_LAST_TIME = 10  # how much likelier such a test is to fail
TEST_OVERHEAD_MS, FILE_OVERHEAD_MS = 10, 300  # what a tool spends beside the durations that it reports


def closeness_by(reached: Mapping[str, SelectedTest]) -> Callable[[str], float]:
    """How closely the graph ties a test file to the change."""

    def closeness(path: str) -> float:
        test = reached.get(path)
        return max(test.confidence, UNLINKED) ** 2 / max(len(test.via) - 1, 1) if test else UNLINKED**2

    return closeness


def cost_of(suite: SuiteMap, number: int) -> int:
    _, title, milliseconds, _ = suite.summary.tests[number]
    return milliseconds + (TEST_OVERHEAD_MS if title else FILE_OVERHEAD_MS)


def rank(
    suite: SuiteMap, hits: Iterable[Hit], closeness: Callable[[str], float] = lambda path: 1
) -> list[tuple[int, Hit]]:
    """A test is likely to notice if few others execute the line, and that file is much of all it executes."""
    tests = suite.summary.tests
    chances: dict[int, float] = defaultdict(float)
    reasons: dict[int, Hit] = {}
    lines_in: dict[str, Counter[int]] = {}
    for hit in hits:
        if hit.path not in lines_in:
            lines_in[hit.path] = _lines_by_test(suite, hit.path)
        rarity = hit.tests.bit_count() ** -0.5 if hit.tests else 0
        for number in bits_of(hit.tests):
            focus = max(lines_in[hit.path][number], 1) / max(tests[number][3], 1)
            chances[number] += rarity * focus**0.5
            reasons.setdefault(number, hit)
    for number in chances.keys() & bits_of(suite.summary.failed):
        chances[number] *= FAILED_LAST_TIME
    worth = {n: chance * closeness(tests[n][0]) / cost_of(suite, n) ** 0.5 for n, chance in chances.items()}
    return [(number, reasons[number]) for number in sorted(worth, key=lambda n: (-worth[n], n))]


def _lines_by_test(suite: SuiteMap, path: str) -> Counter[int]:
    record, counts = suite.record(path), Counter[int]()
    for tests, lines in Counter(record.tests if record else ()).items():
        for number in bits_of(tests):
            counts[number] += lines
    return counts
