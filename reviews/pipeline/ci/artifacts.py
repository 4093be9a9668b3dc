"""What GitHub Actions kept of one commit: coverage reports, JUnit reports and job logs."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from reviews.engine.change import decode
from reviews.engine.limits import MB
from reviews.engine.options import CoverageReport
from reviews.pipeline.ci.logs import cases_in_log
from reviews.runner.junit import FileFinder, read_junit
from reviews.runner.results import Case, ReportError
from watches.github.api import MAX_DOWNLOAD_BYTES
from watches.github.errors import GitHubError, NotFound, Rejected
from watches.github.records import Artifact, WorkflowRun
from watches.github.repository import Repository

MAX_WORKFLOWS = 10
MAX_DOWNLOADS = 20  # of each kind, for one workflow
MAX_UNPACKED_BYTES = 128 * MB  # of one artifact

COVERAGE_ARTIFACT = re.compile(r"coverage|lcov", re.I)
COVERAGE_FILE = re.compile(
    r"\.lcov$|(?:^|/)(?:lcov\.info|coverage-final\.json|[^/]*(?:cobertura|coverage)[^/]*\.xml)$"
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

    @cached_property
    def finished(self) -> list[tuple[WorkflowRun, list[Artifact]]]:
        runs = [
            run
            for run in self.repository.workflow_runs(self.commit)
            if run.conclusion in ("success", "failure")
        ]
        if len(runs) > MAX_WORKFLOWS:
            self.notes.append(f"Only {MAX_WORKFLOWS} of this commit's {len(runs)} workflows were read.")
        return [(run, list(self.repository.artifacts(run))) for run in runs[:MAX_WORKFLOWS]]

    def coverage_reports(self) -> tuple[CoverageReport, ...]:
        """From workflows that succeeded: a run that stopped early would make tested lines look missed."""
        return tuple(
            CoverageReport(name, data, "head")
            for run, artifacts in self.finished
            if run.conclusion == "success"
            for name, data in self._files(artifacts, COVERAGE_ARTIFACT, COVERAGE_FILE.search)
        )

    def results(self, files: Collection[str], wanted: set[str]) -> Iterator[JobResults]:
        """`files` are the commit's paths. Logs are read where JUnit leaves a `wanted` test file unseen."""
        finder = FileFinder(files, "")
        for run, artifacts in self.finished:
            cases = list(self._junit_cases(artifacts, files))
            yield JobResults(run.name, run.html_url, cases)
            if not (unseen := wanted - {case.path for case in cases}):
                continue
            jobs = (job for job in self.repository.jobs(run) if job.conclusion in ("success", "failure"))
            for job in islice((job for job in jobs if not NOT_A_TEST_JOB.match(job.name)), MAX_DOWNLOADS):
                try:
                    found = cases_in_log(decode(self.repository.job_log(job)), finder)
                except (NotFound, Rejected) as error:
                    self._note(f"The log of the CI job {job.name}", error)
                    continue
                yield JobResults(job.name, job.html_url, [case for case in found if case.path in unseen])

    def _junit_cases(self, artifacts: list[Artifact], files: Collection[str]) -> Iterator[Case]:
        for name, data in self._files(artifacts, JUNIT_ARTIFACT, lambda name: name.endswith(".xml")):
            try:
                yield from read_junit(data, files)
            except ReportError as error:
                self._note(f"The CI report {name}", error)

    def _files(
        self, artifacts: list[Artifact], named: re.Pattern[str], is_wanted: Callable[[str], object]
    ) -> Iterator[tuple[str, bytes]]:
        # A job that was run again uploads under the same name.
        newest = {a.name: a for a in sorted(artifacts, key=lambda a: a.id) if named.search(a.name)}
        for artifact in islice(newest.values(), MAX_DOWNLOADS):
            try:
                yield from self._unpacked(artifact, is_wanted)
            except (NotFound, Rejected, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
                self._note(f"The CI artifact {artifact.name}", error)

    def _unpacked(self, artifact: Artifact, is_wanted: Callable[[str], object]) -> list[tuple[str, bytes]]:
        if artifact.expired or artifact.size_in_bytes > MAX_DOWNLOAD_BYTES:
            raise Rejected(
                "It has expired." if artifact.expired else f"It is over {MAX_DOWNLOAD_BYTES // MB} MB."
            )
        with zipfile.ZipFile(io.BytesIO(self.repository.artifact_zip(artifact))) as archive:
            members = [member for member in archive.infolist() if is_wanted(member.filename)]
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise Rejected(f"It unpacks to over {MAX_UNPACKED_BYTES // MB} MB.")
            # Reading a stated size, not to the end, holds an archive to what it declares.
            return [(f"{artifact.name}/{m.filename}", archive.open(m).read(m.file_size)) for m in members]

    def _note(self, what: str, error: Exception) -> None:
        self.notes.append(f"{what} was not read: {str(error).rstrip('.')}.")

    def coverage_or_note(self) -> tuple[CoverageReport, ...]:
        """For a review, which goes ahead without coverage."""
        try:
            return self.coverage_reports()
        except GitHubError as error:
            self._note("CI's coverage", error)
            return ()
