"""The tests that execute some lines of a file, for steps that want to run only those."""

from collections import defaultdict
from collections.abc import Iterable

from reviews.engine.change import Snapshot
from reviews.runner.options import RunOptions
from reviews.runner.recording.lines import MappedLines
from reviews.runner.recording.ranking import rank
from reviews.runner.recording.reach import Hit, tests_of
from reviews.runner.recording.shapes import shapes_of
from reviews.runner.recording.store import OUTSIDE, SuiteMap, open_maps
from reviews.runner.results import Target


def tests_executing(
    options: RunOptions, snapshot: Snapshot, path: str, lines: Iterable[int]
) -> list[Target] | None:
    """The likeliest and quickest first. Lines count from 1, in the snapshot's version of the file.

    A line that is new, or that no test executed, counts by the code around it, and a template by its readers.
    None if no map can tell: there is none, it has not seen the file, or a line acts on import.
    The map may be older than the snapshot, so it lacks the tests that were added since.
    """
    indexes, targets = [line - 1 for line in lines], []
    with open_maps(options.map_name) as maps:
        for suite in maps.values():
            if not (record := suite.record(path)):
                continue
            hits = [Hit(path, 0, record.readers)]
            if record.shapes and indexes:
                mapped = MappedLines(record, shapes_of(snapshot.lines(path)))
                hits.insert(0, Hit(path, indexes[0] + 1, tests_of(mapped, indexes)))
            if any(hit.tests & OUTSIDE for hit in hits):
                return None
            targets += as_targets(suite, with_reasons(rank(suite, hits)), snapshot)
    return targets or None


def as_targets(suite: SuiteMap, tests: Iterable[tuple[int, str]], snapshot: Snapshot) -> list[Target]:
    """Each test comes with its reason. An edited file runs whole, as it may have other tests now."""
    titles: dict[str, list[str]] = defaultdict(list)
    reasons: dict[str, str] = {}
    for number, because in tests:
        path, title, *_ = suite.summary.tests[number]
        if path in snapshot.files:
            titles[path].append(title)
            reasons.setdefault(path, because)
    return [
        Target(
            path, tuple(own) if all(own) and suite.has_test_file(path, snapshot.files) else (), reasons[path]
        )
        for path, own in titles.items()
    ]


def with_reasons(ranked: Iterable[tuple[int, Hit]]) -> list[tuple[int, str]]:
    return [
        (n, f"It executes {hit.path}:{hit.line}" if hit.line else f"It reads {hit.path}") for n, hit in ranked
    ]
