"""A test job's life, and what the run's verdict says of it meanwhile."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from localdost.queue import enqueue
from reviews.engine.evidence import Unfinished
from reviews.models import Run, Subject, TestJob
from reviews.services.evidence import add_evidence

TEST_TASK = "reviews.tasks.run_tests"
STAGE = "tests"
TESTS_UNDER_WAY = "The tests have not finished yet."
UNDER_WAY: dict[str, str] = {
    TestJob.Kind.PAGES: "The pages have not been compared yet.",
    TestJob.Kind.PROBE: "The probe has not finished yet.",
}


def lock(run: Run) -> None:
    """The lock that evidence and new pushes take too, so a job and the verdict change together."""
    Subject.objects.select_for_update().get(pk=run.subject_id)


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
        queue_job(job)
    _restate(job.run)
    return job


def queue_job(job: TestJob) -> None:
    job.state, job.heartbeat_at = TestJob.State.QUEUED, timezone.now()
    job.save(update_fields=["state", "heartbeat_at"])
    enqueue(TEST_TASK, job.pk, queue="tests")


def claim_next(job_id: int) -> TestJob | None:
    """Tests go first: a page comparison or a probe hands its turn to them, and queues again."""
    queued = TestJob.objects.filter(state=TestJob.State.QUEUED)
    if queued.filter(pk=job_id, kind__in=TestJob.OBSERVATIONS).exists():
        for waiting in list(queued.filter(kind__in=TestJob.TESTS).values_list("pk", flat=True)):
            if tests := claim_job(waiting):
                enqueue(TEST_TASK, job_id, queue="tests")
                return tests
    return claim_job(job_id)


def claim_job(job_id: int) -> TestJob | None:
    """The job, for the one caller that took it from the queue."""
    now = timezone.now()
    queued = TestJob.objects.filter(pk=job_id, state=TestJob.State.QUEUED)
    if not queued.update(state=TestJob.State.RUNNING, started_at=now, heartbeat_at=now):
        return None
    return TestJob.objects.select_related("run__watch", "run__subject").filter(pk=job_id).first()


def still_running(job: TestJob) -> QuerySet[TestJob]:
    return TestJob.objects.filter(pk=job.pk, state=TestJob.State.RUNNING)


@transaction.atomic
def end_jobs(jobs: QuerySet[TestJob], state: TestJob.State, cause: str = "") -> bool:
    """Ends those that are open, and says whether any was. A worker notices within a second."""
    ended = False
    jobs = jobs.filter(state__in=TestJob.OPEN)
    for job in jobs.select_related("run__watch", "run__subject"):
        lock(job.run)
        if jobs.filter(pk=job.pk).update(state=state, cause=cause, finished_at=timezone.now()):
            ended = True
            if state != TestJob.State.DONE:
                job.artifacts.all().delete()
            _restate(job.run)
    return ended


def _restate(run: Run) -> None:
    jobs = list(run.test_jobs.exclude(kind=TestJob.Kind.TRIAL).defer("log"))
    run.is_testing = any(job.is_active for job in jobs)
    run.save(update_fields=["is_testing"])
    under_way = [UNDER_WAY.get(job.kind, TESTS_UNDER_WAY) for job in jobs if job.is_active]
    reason = next(filter(None, [*under_way, *_why_unfinished(run, jobs)]), None)
    said = run.evidence.filter(kind="unfinished", key=STAGE).order_by("id").last()
    if reason != (getattr(said.entry, "reason", None) if said else None):
        add_evidence(run, Unfinished(stage=STAGE, reason=reason))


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
