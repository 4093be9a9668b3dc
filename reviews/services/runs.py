"""A run's life: queued, claimed by one worker, and ended."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from localdost.accounts.models import User
from localdost.queue import enqueue
from reviews.engine.redact import redact
from reviews.engine.wording import clip
from reviews.models import Run, Stage, Subject, TestJob
from reviews.render.text import one_line, printable
from reviews.services.progress import error_line
from reviews.services.testruns.jobs import end_jobs
from reviews.signals import announce, run_finished, run_queued, run_started
from watches.models import Watch
from watches.triggers import Trigger

REVIEW_TASK = "reviews.tasks.review"
MAX_TITLE_LENGTH = 300
DESCRIPTION = ("trigger", "title", "body", "author", "base_ref", "head_ref", "base_commit", "head_commit")


@transaction.atomic
def request_run(watch: Watch, trigger: Trigger, user: User | None = None) -> Run:
    """Queues a run, unless this trigger has one already."""
    subject, _ = Subject.objects.select_for_update().get_or_create(watch=watch, key=trigger.key)
    same = (
        subject.runs.filter(head_commit=trigger.head_commit, base_ref=trigger.base_ref).order_by("id").last()
    )
    is_latest = same is not None and same.pk == subject.latest_run_id
    if same and not is_latest and not trigger.is_current:
        return same

    subject.label, subject.url, subject.is_fork = one_line(trigger.label), trigger.url, trigger.is_fork
    was_closed, subject.closed_at = subject.closed_at, None
    subject.save()
    try_again = same is not None and same.state in (Run.State.FAILED, Run.State.CANCELLED)
    if same and is_latest and not (try_again and (user or was_closed)):
        return same
    return _queue(
        subject,
        user,
        trigger=trigger.kind,
        title=clip(one_line(redact(trigger.title)), MAX_TITLE_LENGTH) or trigger.head_commit[:7],
        body=printable(redact(trigger.body)),
        author=one_line(trigger.author),
        base_ref=trigger.base_ref,
        head_ref=trigger.head_ref,
        base_commit=trigger.base_commit,
        head_commit=trigger.head_commit,
    )


@transaction.atomic
def rerun(subject: Subject, user: User | None = None) -> Run:
    """A new attempt at the subject's latest push, unless one is under way."""
    subject = Subject.objects.select_for_update().get(pk=subject.pk)
    latest = subject.runs.latest("id")
    if latest.is_active:
        return latest
    return _queue(subject, user, **{name: getattr(latest, name) for name in DESCRIPTION})


def _queue(subject: Subject, user: User | None, **description: str) -> Run:
    stale_tests = TestJob.objects.filter(run__subject=subject)
    end_jobs(
        stale_tests, TestJob.State.SUPERSEDED, "A newer run replaced this one before its tests finished."
    )
    end_runs(subject.runs.all(), Run.State.SUPERSEDED)
    attempt = subject.runs.filter(head_commit=description["head_commit"]).count() + 1
    run = subject.runs.create(watch_id=subject.watch_id, attempt=attempt, requested_by=user, **description)
    subject.latest_run = run
    subject.save(update_fields=["latest_run"])
    announce(run_queued, run)
    enqueue(REVIEW_TASK, run.pk)
    return run


def claim(run_id: int) -> Run | None:
    """The run, for the one caller that took it from the queue."""
    now = timezone.now()
    with transaction.atomic():
        waiting = Run.objects.filter(pk=run_id, state=Run.State.QUEUED)
        if not waiting.update(
            state=Run.State.RUNNING, claims=F("claims") + 1, started_at=now, heartbeat_at=now
        ):
            return None
        run = Run.objects.select_related("watch", "subject").get(pk=run_id)
        announce(run_started, run)
    return run


def still_held(run: Run) -> QuerySet[Run]:
    """The claimed run's row, until it is ended or handed to another worker."""
    return Run.objects.filter(pk=run.pk, state=Run.State.RUNNING, claims=run.claims)


def cancel(run: Run) -> None:
    end_runs(Run.objects.filter(pk=run.pk), Run.State.CANCELLED)


@transaction.atomic
def close_subject(watch: Watch, key: str) -> None:
    watch.subjects.filter(key=key, closed_at=None).update(closed_at=timezone.now())
    runs = watch.runs.filter(subject__key=key)
    closed = "The change was merged or closed before its tests finished."
    end_jobs(TestJob.objects.filter(run__in=runs), TestJob.State.CANCELLED, closed)
    end_runs(runs, Run.State.CANCELLED)


@transaction.atomic
def end_runs(runs: QuerySet[Run], state: Run.State, error: str = "") -> list[Run]:
    """Ends those that are still active, and returns them. Their workers notice at the next stage."""
    active = runs.filter(state__in=Run.ACTIVE)
    # Subjects first, as every other writer locks them, or two could wait for each other.
    list(Subject.objects.select_for_update().filter(pk__in=active.values("subject")).order_by("pk"))
    ended = list(active.select_for_update(of=["self"]))
    for run in ended:
        run.state, run.finished_at = state, timezone.now()
        if state == Run.State.FAILED:
            run.error = error_line(error)
            run.verdict, run.verdict_reason = "incomplete", run.error
        run.save()
        if state != Run.State.DONE:
            stop_stages(run)
            end_jobs(run.test_jobs.all(), TestJob.State.CANCELLED, "The tests stopped with the review.")
        announce(run_finished, run)
    return ended


def stop_stages(run: Run) -> None:
    run.stages.filter(state=Stage.State.RUNNING).update(state=Stage.State.STOPPED, finished_at=timezone.now())
