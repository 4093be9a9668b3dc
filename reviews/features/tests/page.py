"""What a page shows of a test run, arranged so that its size does not grow with the suite."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from reviews.engine.schema import QaReview, Risk, TestCase, TestRun
from reviews.engine.test_results import CAUSES, TELLING_FIRST, most_telling
from reviews.models import Run, TestJob
from reviews.render.problems import is_broken
from reviews.render.words import is_notable

MAX_PROBLEMS_SHOWN = 50
MAX_FILES_SHOWN = 200


class NotableCase(NamedTuple):
    case: TestCase
    risks: list[Risk]


class FileResult(NamedTuple):
    case: TestCase  # the one that stands for the file
    counts: str


class ResultsPage:
    def __init__(self, run: Run, results: TestRun, review: QaReview | None = None) -> None:
        self.run = run
        self.results = results
        self._risks = review.risks if review else []

    @cached_property
    def _problems(self) -> list[TestCase]:
        return sorted(filter(is_notable, self.results.cases), key=_most_telling_first)

    @cached_property
    def problems(self) -> list[NotableCase]:
        return [
            NotableCase(case, [risk for risk in self._risks if str(case) in risk.failed_tests])
            for case in self._problems[:MAX_PROBLEMS_SHOWN]
        ]

    @cached_property
    def broken(self) -> list[TestCase]:
        """Those that the change breaks, which are the first of the problems."""
        return list(filter(is_broken, self._problems))

    @property
    def more_problems(self) -> int:
        return len(self._problems) - len(self.problems)

    @cached_property
    def _by_file(self) -> list[list[TestCase]]:
        by_path: dict[str, list[TestCase]] = {}
        for case in self.results.cases:
            by_path.setdefault(case.path, []).append(case)
        return sorted(by_path.values(), key=lambda cases: _most_telling_first(most_telling(cases)))

    @cached_property
    def files(self) -> list[FileResult]:
        return [FileResult(most_telling(cases), _counts(cases)) for cases in self._by_file[:MAX_FILES_SHOWN]]

    @property
    def file_count(self) -> int:
        return len(self._by_file)

    @cached_property
    def kept(self) -> set[str]:
        """The names of the artifacts that the store still has."""
        return set(self.run.kept_artifacts.values_list("name", flat=True))


def job_to_show(run: Run, kind: str = "") -> TestJob | None:
    """The one that is under way, or else the last. Without a kind, of those that run tests."""
    jobs = run.test_jobs.filter(kind__in=[kind] if kind else TestJob.TESTS)
    return jobs.filter(state__in=TestJob.ACTIVE).first() or jobs.last()


def _most_telling_first(case: TestCase) -> tuple[int, int, int, int]:
    urgency = 0 if case.cause == "change" else 1 if case.doubt else 2
    return urgency, TELLING_FIRST.index(case.result), CAUSES.index(case.cause), not case.selected_because


def _counts(cases: list[TestCase]) -> str:
    counts = Counter(case.result for case in cases if case.title)
    return ", ".join(
        f"{counts[result]:,} {result.replace('_', ' ')}" for result in TELLING_FIRST if counts[result]
    )
