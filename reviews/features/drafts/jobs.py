"""Opening and ending draft jobs."""

from django.db import transaction
from django.db.models import QuerySet

from reviews.features.runs.same_commit import active_jobs
from reviews.features.runs.test_jobs import is_cleared
from reviews.features.tests.service import TURNED_OFF
from reviews.jobs import outbox
from reviews.jobs.lifecycle import end, wake_worker
from reviews.models import DraftJob, Run


def open_job(run: Run, by: str, key: str, only_runs: bool = False, replies: bool = False) -> DraftJob:
    """The same request is not queued twice. The caller holds the run's lock."""
    same = active_jobs(run).filter(key=key, only_runs=only_runs)
    if replies:
        same.update(replies=True)
    if not (job := same.first()):
        steps = {key: "run"} if only_runs else {}
        job = run.draft_jobs.create(
            by=by, key=key, only_runs=only_runs, needs_sandbox=only_runs, steps=steps, replies=replies
        )
        wake_worker("tests" if only_runs else "reviews")
    return job


def why_withheld(run: Run) -> str:
    """Why no draft of this run may run, if none may."""
    if not run.watch.run_tests:
        return TURNED_OFF
    if not is_cleared(run):
        return f"It runs a fork's code, so it waits until a maintainer approves {run.head_commit[:7]}."
    return ""


@transaction.atomic
def end_jobs(jobs: QuerySet[DraftJob], state: DraftJob.State, cause: str = "") -> bool:
    ended = end(jobs, state, cause=cause)
    for job in ended:
        if job.replies:
            outbox.add(outbox.Kind.DRAFTS_ANSWER, str(job.pk), run_id=job.run_id)
    return bool(ended)


def fail(jobs: QuerySet[DraftJob], cause: str) -> bool:
    return end_jobs(jobs, DraftJob.State.FAILED, cause)


def cancel_drafts(run: Run, by: str) -> None:
    """The drafts that are finished stay."""
    end_jobs(active_jobs(run), DraftJob.State.CANCELLED, f"{by} cancelled the drafting.")
