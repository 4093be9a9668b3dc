"""Moves a job between its states: queued, claimed by one worker, perhaps requeued, and ended."""

from typing import TYPE_CHECKING, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from localdost.base.queue import enqueue
from reviews.models import Run, Subject
from reviews.models.job import Job, JobState

if TYPE_CHECKING:
    from reviews.jobs.kinds import Kind

AnyJob = TypeVar("AnyJob", bound=Job)


def wake_worker(queue: str) -> None:
    """Once for each job that is queued. Which job that worker takes is its own choice."""
    enqueue("reviews.tasks.work", queue, queue=queue)


def lock(run: Run) -> None:
    """Whoever changes a run, its jobs or its evidence takes this first, so that they change together."""
    Subject.objects.select_for_update().get(pk=run.subject_id)


@transaction.atomic
def claim(model: type[AnyJob], job_id: int) -> AnyJob | None:
    """The job, for the one caller that took it."""
    # Heartbeats are by the database's clock, since those of two machines may differ.
    taken = {model.PHASE: JobState.RUNNING, "started_at": timezone.now(), "heartbeat_at": Now()}
    if not model.queued().filter(pk=job_id).update(claims=F("claims") + 1, **taken):
        return None
    return model.running().select_related(f"{model.TO_RUN}watch", f"{model.TO_RUN}subject").get(pk=job_id)


@transaction.atomic
def requeue(kind: "Kind", jobs: QuerySet[Job], cause: str) -> None:
    """Takes running jobs from their workers. Those that have had all their claims fail with the cause."""
    for job in _locked(jobs):
        if job.tries >= job.MAX_CLAIMS:
            kind.fail(job.held, cause)
        else:
            _queue_again(job, kind.queue, job.claims)


@transaction.atomic
def undo_claim(jobs: QuerySet[AnyJob], queue: str) -> None:
    """Only when the worker is known to be dead, since the next one gets the same claim number."""
    for job in _locked(jobs):
        _queue_again(job, queue, job.claims - 1)


def hand_over(job: Job, queue: str, **columns: object) -> None:
    """Frees the worker, and queues the job's next part. The caller holds the run's lock."""
    if job.held.update(**columns, **{job.PHASE: JobState.QUEUED}):
        wake_worker(queue)


def _queue_again(job: Job, queue: str, claims: int) -> None:
    job.held.update(claims=claims, **{job.PHASE: JobState.QUEUED})
    job.drop_partial_work()
    wake_worker(queue)


@transaction.atomic
def end(jobs: QuerySet[AnyJob], state: str, **columns: object) -> list[AnyJob]:
    """Ends those that are still open, and returns them. Their workers notice within a second."""
    ended = _locked(jobs.filter(state__in=jobs.model.OPEN))
    columns |= {"state": state, "finished_at": timezone.now()}
    for job in ended:
        for name, value in columns.items():
            setattr(job, name, value)
        job.save(update_fields=list(columns))
        if state != JobState.DONE:
            job.drop_partial_work()
    return ended


def _locked(jobs: QuerySet[AnyJob]) -> list[AnyJob]:
    """Subjects first, as every other writer locks them, or two could wait for each other."""
    its_subject = f"{jobs.model.TO_RUN}subject"
    subjects = Subject.objects.filter(pk__in=jobs.values(its_subject))
    if not list(subjects.select_for_update().order_by("pk").values_list("pk")):
        jobs = jobs.filter(**{its_subject: None})  # a watch's own job has none
    return list(jobs.select_for_update(of=["self"]).order_by("pk"))
