"""Settles a review's items and suites from the project's own CI. A green job alone settles nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from reviews.engine.change import Change
from reviews.engine.config.file import load_config
from reviews.engine.evidence import CiResults, Tick
from reviews.engine.schema import QaReview, Result, SuiteInCi
from reviews.engine.test_results import has_title
from reviews.pipeline.ci.artifacts import CommitCi, JobResults
from reviews.runner.suites import Suites

OTHER_FILES = "of other tools"  # stands for a suite's name


def suite_files(change: Change) -> dict[str, list[str]]:
    """The head's test files, by the name of their suite."""
    suites = Suites(change.head, load_config(change).suites)
    found = {name: suites.files_of(suite) for name, suite in suites.by_name.items()}
    return {name: files for name, files in (found | {OTHER_FILES: suites.without_a_tool}).items() if files}


def ci_evidence(
    review: QaReview, ci: CommitCi, files: Collection[str], suites: Mapping[str, Sequence[str]]
) -> Iterator[Tick | CiResults]:
    """A tick for each item whose test passed or failed in CI, and how much CI shows of each suite."""
    items = [(t.key, [t.existing_test], t.existing_title) for t in review.what_to_test if t.existing_test]
    items += [(t.key, t.specs or [t.path], None if t.specs else t.title) for t in review.tests_at_risk]
    wanted = {path for paths in (*(paths for _, paths, _ in items), *suites.values()) for path in paths}
    by_path: dict[str, list[JobResults]] = {}
    for job in ci.results(files, wanted) if wanted else ():
        for case in job.cases:
            by_path.setdefault(case.path, []).append(job._replace(cases=[case]))
    for key, paths, title in items:
        found = [_outcome(by_path.get(path, []), title) for path in paths]
        failure = next((outcome for outcome in found if outcome and outcome[0] == "failed"), None)
        if outcome := failure or (found[0] if all(found) else None):
            result, job = outcome
            yield Tick(key=key, result=result, source="ci", by="CI", ci_job=job.job, ci_url=job.url or None)
    if suites and by_path:
        yield CiResults(suites=[_shown(name, paths, by_path) for name, paths in suites.items()], by="CI")


def _shown(name: str, paths: Sequence[str], by_path: Mapping[str, list[JobResults]]) -> SuiteInCi:
    results = {path: {job.cases[0].result for job in by_path[path]} for path in paths if path in by_path}
    is_all_skipped = all(seen == {"skipped"} for seen in results.values())
    return SuiteInCi(
        name=name,
        files=len(paths),
        files_seen=0 if is_all_skipped else len(results),
        failed=[path for path, seen in results.items() if "failed" in seen],
    )


def _outcome(seen: Sequence[JobResults], title: str | None) -> tuple[Result, JobResults] | None:
    """A file's own line does not speak for a test in it, which may have been skipped or filtered out."""
    named = [job for job in seen if not title or has_title(job.cases[0].title, title)]
    results: tuple[Result, ...] = ("failed", "flaky", "passed")
    return next(((result, job) for result in results for job in named if job.cases[0].result == result), None)
