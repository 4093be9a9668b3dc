"""Settles a review's items from the project's own CI. A green job alone settles nothing."""

from collections.abc import Collection, Iterator, Sequence

from reviews.engine.evidence import Tick
from reviews.engine.schema import QaReview, Result
from reviews.engine.test_results import has_title
from reviews.pipeline.ci.artifacts import CommitCi, JobResults


def ci_ticks(review: QaReview, ci: CommitCi, files: Collection[str]) -> Iterator[Tick]:
    """One for each item whose test CI shows to have passed or failed."""
    items = [(t.key, [t.existing_test], t.existing_title) for t in review.what_to_test if t.existing_test]
    items += [(t.key, t.specs or [t.path], None if t.specs else t.title) for t in review.tests_at_risk]
    if not items:
        return
    by_path: dict[str, list[JobResults]] = {}
    for job in ci.results(files, {path for _, paths, _ in items for path in paths}):
        for case in job.cases:
            by_path.setdefault(case.path, []).append(job._replace(cases=[case]))
    for key, paths, title in items:
        found = [_outcome(by_path.get(path, []), title) for path in paths]
        failure = next((outcome for outcome in found if outcome and outcome[0] == "failed"), None)
        if outcome := failure or (found[0] if all(found) else None):
            result, job = outcome
            yield Tick(key=key, result=result, source="ci", by="CI", ci_job=job.job, ci_url=job.url or None)


def _outcome(seen: Sequence[JobResults], title: str | None) -> tuple[Result, JobResults] | None:
    """A file's own line does not speak for a test in it, which may have been skipped or filtered out."""
    named = [job for job in seen if not title or has_title(job.cases[0].title, title)]
    results: tuple[Result, ...] = ("failed", "flaky", "passed")
    return next(((result, job) for result in results for job in named if job.cases[0].result == result), None)
