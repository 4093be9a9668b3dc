"""What GitHub Actions kept of one commit: coverage reports, JUnit reports and job logs."""

import re
import time
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from reviews.engine.change import decode
from reviews.engine.limits import (
    MAX_CI_SECONDS,
    MAX_COVERAGE_BYTES,
    MAX_DOWNLOAD_BYTES,
    MAX_DOWNLOADS,
    MAX_WORKFLOWS,
    MB,
)
from reviews.engine.options import CoverageReport
from reviews.pipeline.ci.logs import cases_in_log
from reviews.runner.archives import unpacked
from reviews.runner.junit import FileFinder, junit_cases
from reviews.runner.results import Case, ReportError
from watches.forges.github.errors import GitHubError, NotFound, Rejected
from watches.forges.github.records import Artifact, WorkflowRun
from watches.forges.github.repository import Repository

UNUSABLE = (NotFound, Rejected, ReportError)
T = TypeVar("T")

COVERAGE_ARTIFACT = re.compile(r"coverage|lcov", re.I)
COVERAGE_FILE = re.compile(
    r"\.lcov$|(?:^|/)(?:lcov\.info|coverage-final\.json|(?>[^/]*?(?:cobertura|coverage))[^/]*\.xml)$"
)
JUNIT_ARTIFACT = re.compile(r"[jx]unit|(?:test|jest|e2e|playwright).*(?:result|report)", re.I)
NOT_A_TEST_JOB = re.compile(
    r"(?!.*test)(?:lint|deploy|release|codeql|analy[sz]e|label|publish|localdost)", re.I
)


class JobResults(NamedTuple):
    job: str
    url: str
    cases: list[Case]


class CommitCi:
    """Raises GitHubError when GitHub cannot be asked. One file that cannot be used only adds a note."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self.repository = repository
        self.commit = commit
        self.notes: list[str] = []
        self._deadline = 0.0

    @cached_property
    def finished(self) -> list[tuple[WorkflowRun, list[Artifact]]]:
        runs = [
            run
            for run in self.repository.workflow_runs(self.commit)
            if run.conclusion in ("success", "failure")
        ]
        chosen = self._first(MAX_WORKFLOWS, runs, "this commit's workflows")
        return [(run, list(self.repository.artifacts(run))) for run in chosen]

    def coverage_reports(self) -> tuple[CoverageReport, ...]:
        """From workflows that succeeded: a run that stopped early would make tested lines look missed."""
        self._deadline = time.monotonic() + MAX_CI_SECONDS
        reports, size = [], 0
        for artifacts in (artifacts for run, artifacts in self.finished if run.conclusion == "success"):
            for name, data in self._files(artifacts, COVERAGE_ARTIFACT, COVERAGE_FILE.search):
                if (size := size + len(data)) > MAX_COVERAGE_BYTES:
                    self._note("CI's coverage", f"It is over {MAX_COVERAGE_BYTES // MB} MB in all")
                    return ()
                reports.append(CoverageReport(name, data, "head"))
        return tuple(reports)

    def results(self, files: Collection[str], wanted: set[str]) -> Iterator[JobResults]:
        """`files` are the commit's paths. Logs are read where JUnit leaves a `wanted` test file unseen."""
        self._deadline = time.monotonic() + MAX_CI_SECONDS
        finder = FileFinder(files, "")
        for run, artifacts in self.finished:
            cases = [case for case in self._junit_cases(artifacts, finder) if case.path in wanted]
            yield JobResults(run.name, run.html_url, cases)
            if not (unseen := wanted - {case.path for case in cases}):
                continue
            jobs = [
                job
                for job in self.repository.jobs(run)
                if job.conclusion in ("success", "failure") and not NOT_A_TEST_JOB.match(job.name)
            ]
            for job in self._first(MAX_DOWNLOADS, jobs, f"the logs of {run.name}"):
                try:
                    self._check_time()
                    log = decode(self.repository.job_log(job, MAX_DOWNLOAD_BYTES))
                    found = dict.fromkeys(
                        (case.path, case.title, case.result)
                        for case in cases_in_log(log, finder)
                        if case.path in unseen
                    )
                except UNUSABLE as error:
                    self._note(f"The log of the CI job {job.name}", error)
                else:
                    yield JobResults(job.name, job.html_url, [Case(*case) for case in found])

    def _junit_cases(self, artifacts: list[Artifact], finder: FileFinder) -> Iterator[Case]:
        for name, data in self._files(artifacts, JUNIT_ARTIFACT, lambda name: name.endswith(".xml")):
            try:
                self._check_time()
                yield from junit_cases(data, finder)
            except ReportError as error:
                self._note(f"The CI report {name}", error)

    def _files(
        self, artifacts: list[Artifact], named: re.Pattern[str], is_wanted: Callable[[str], object]
    ) -> Iterator[tuple[str, bytes]]:
        # A job that was run again uploads under the same name.
        newest = {a.name: a for a in sorted(artifacts, key=lambda a: a.id) if named.search(a.name)}
        for artifact in self._first(MAX_DOWNLOADS, list(newest.values()), "a workflow's reports"):
            try:
                files = list(unpacked(self._archive(artifact), is_wanted))
            except UNUSABLE as error:
                self._note(f"The CI artifact {artifact.name}", error)
            else:
                yield from ((f"{artifact.name}/{name}", data) for name, data in files)

    def _archive(self, artifact: Artifact) -> bytes:
        self._check_time()
        if artifact.expired:
            raise ReportError("It has expired")
        if artifact.size_in_bytes > MAX_DOWNLOAD_BYTES:
            raise ReportError(f"It is over {MAX_DOWNLOAD_BYTES // MB} MB")
        return self.repository.artifact_zip(artifact, MAX_DOWNLOAD_BYTES)

    def _first(self, limit: int, items: list[T], what: str) -> list[T]:
        if len(items) > limit:
            self.notes.append(f"Only {limit} of {what} were read, out of {len(items)}.")
        return items[:limit]

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise ReportError(f"Reading CI had taken {MAX_CI_SECONDS // 60} minutes already")

    def _note(self, what: str, error: Exception | str) -> None:
        self.notes.append(f"{what} was not read: {str(error).rstrip('.')}.")

    def coverage_or_note(self) -> tuple[CoverageReport, ...]:
        """For a review, which goes ahead without coverage."""
        try:
            return self.coverage_reports()
        except GitHubError as error:
            self._note("CI's coverage", error)
            return ()
