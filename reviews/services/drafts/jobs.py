"""Opening and ending draft jobs."""

from django.db.models import QuerySet

from reviews.llm.choice import choose_backend
from reviews.models import DraftJob, Run
from reviews.services.answers import queue_answers
from reviews.services.jobs.lifecycle import call_worker, end


def open_job(run: Run, by: str, key: str, only_runs: bool = False, replies: bool = False) -> DraftJob:
    """The same request is not queued twice. The caller holds the run's lock."""
    same = run.draft_jobs.filter(state__in=DraftJob.ACTIVE, key=key, only_runs=only_runs)
    if replies:
        same.update(replies=True)
    if not (job := same.first()):
        needs_sandbox = only_runs or bool(choose_backend(run.watch.backend, run.watch.model))
        job = run.draft_jobs.create(
            by=by, key=key, only_runs=only_runs, needs_sandbox=needs_sandbox, replies=replies
        )
        call_worker("tests" if needs_sandbox else "reviews")
    return job


def end_jobs(jobs: QuerySet[DraftJob], state: DraftJob.State, cause: str = "") -> bool:
    ended = end(jobs, state, cause=cause, owes_answer=True)
    if any(job.replies for job in ended):
        queue_answers()
    return bool(ended)


def fail(jobs: QuerySet[DraftJob], cause: str) -> bool:
    return end_jobs(jobs, DraftJob.State.FAILED, cause)


def cancel_drafts(run: Run, by: str) -> None:
    """The drafts that are finished stay."""
    end_jobs(run.draft_jobs.all(), DraftJob.State.CANCELLED, f"{by} cancelled the drafting.")
