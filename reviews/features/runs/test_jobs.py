"""Opening and ending test jobs, and what the run's verdict says of it meanwhile."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from reviews.engine.evidence import Unfinished
from reviews.features.runs.evidence import add_evidence
from reviews.jobs.lifecycle import end, lock, wake_worker
from reviews.models import Run, TestJob
from reviews.signals import announce, evidence_added

STAGE = "tests"
TESTS_UNDER_WAY = "The tests have not finished yet."
UNDER_WAY: dict[str, str] = {
    TestJob.Kind.PAGES: "Before and after have not been compared yet.",
    TestJob.Kind.PROBE: "The probe has not finished yet.",
}


def is_cleared(run: Run) -> bool:
    """Whether the code at the run's head may run."""
    return not run.subject.is_fork or run.subject.approvals.filter(commit=run.head_commit).exists()


@transaction.atomic
def open_job(run: Run, kind: TestJob.Kind, by: str = "", **request: Any) -> TestJob:
    """The same request is not queued twice. A fork's waits for its approval."""
    lock(run)
    for job in run.test_jobs.filter(kind=kind, state__in=TestJob.OPEN):
        if all(getattr(job, name) == value for name, value in request.items()):
            return release(job)
    return release(run.test_jobs.create(kind=kind, by=by, state=TestJob.State.WAITING, **request))


def release(job: TestJob) -> TestJob:
    if job.state == TestJob.State.WAITING and is_cleared(job.run):
        job.state = TestJob.State.QUEUED
        job.save(update_fields=["state"])
        wake_worker("tests")
    _update_status(job.run)
    return job


def fail(jobs: QuerySet[TestJob], cause: str) -> bool:
    return end_jobs(jobs, TestJob.State.FAILED, cause)


@transaction.atomic
def end_jobs(jobs: QuerySet[TestJob], state: TestJob.State, cause: str = "") -> bool:
    """Ends those that are open, and says whether any was."""
    ended = end(jobs, state, cause=cause)
    runs = Run.objects.filter(pk__in={job.run_id for job in ended if job.run_id})
    for run in runs.select_related("watch", "subject"):
        _update_status(run)
    return bool(ended)


def _update_status(run: Run) -> None:
    jobs = list(run.test_jobs.exclude(kind=TestJob.Kind.TRIAL).defer("log"))
    is_testing = run.is_testing = any(job.is_active for job in jobs)
    has_changed = Run.objects.filter(pk=run.pk).exclude(is_testing=is_testing).update(is_testing=is_testing)
    under_way = [UNDER_WAY.get(job.kind, TESTS_UNDER_WAY) for job in jobs if job.is_active]
    reason = next(filter(None, [*under_way, *_why_unfinished(run, jobs)]), None)
    said = run.evidence.filter(kind="unfinished", key=STAGE).order_by("id").last()
    if reason != (getattr(said.entry, "reason", None) if said else None):
        add_evidence(run, Unfinished(stage=STAGE, reason=reason))
    elif has_changed:
        announce(evidence_added, run)


def _why_unfinished(run: Run, jobs: list[TestJob]) -> Iterator[str]:
    """A repeat that was stopped leaves the earlier results standing: they are of the same commit."""
    for kind in (TestJob.Kind.SELECTION, *TestJob.OBSERVATIONS):
        tries = [job for job in jobs if job.kind == kind]
        # Pages or a probe that only a person asked for are extra: the review is whole without them.
        is_due = any(kind == TestJob.Kind.SELECTION or not job.by for job in tries)
        if not is_due or any(job.state == TestJob.State.DONE for job in tries):
            continue
        if tries[-1].state == TestJob.State.WAITING:
            commit = run.head_commit[:7]
            yield f"This comes from a fork, so its tests wait until a maintainer approves {commit}."
        else:
            yield tries[-1].cause
