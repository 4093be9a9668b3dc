"""Asking for a run, and what ends with it."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from localdost.accounts.models import User
from reviews.engine.redact import redact
from reviews.engine.wording import clip
from reviews.features.runs.history import refresh_failures
from reviews.features.runs.test_jobs import end_jobs
from reviews.jobs.heartbeat import error_line
from reviews.jobs.lifecycle import end, wake_worker
from reviews.models import Run, Subject, TestJob
from reviews.render.text import one_line, printable
from reviews.signals import announce, run_finished, run_queued
from watches.models import Watch
from watches.triggers import Trigger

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
    if trigger.merged:
        _link_merged(subject, trigger.merged)
    if same and not is_latest and not trigger.is_current:
        return same
    if same and is_latest and subject.is_merged:
        return same  # a squashed branch is still ahead, but it is not open again

    subject.label, subject.url, subject.is_fork = one_line(trigger.label), trigger.url, trigger.is_fork
    was_closed, subject.closed_at = subject.closed_at, None
    subject.is_merged = False
    subject.save(update_fields=["label", "url", "is_fork", "closed_at", "is_merged"])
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


def _link_merged(merge: Subject, keys: Sequence[str]) -> None:
    """A branch that went on after a squash brings its earlier merge along."""
    for subject in Subject.objects.filter(watch=merge.watch_id, key__in=keys).exclude(merged_into=merge):
        Subject.objects.filter(pk__in=subject.of_same_change()).update(merged_into=merge)
    refresh_failures(merge)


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
    wake_worker("reviews")
    return run


def fail(runs: QuerySet[Run], cause: str) -> list[Run]:
    return end_runs(runs, Run.State.FAILED, cause)


def cancel(run: Run) -> None:
    end_runs(Run.objects.filter(pk=run.pk), Run.State.CANCELLED)


@transaction.atomic
def close_subject(watch: Watch, key: str, is_merged: bool = False) -> None:
    watch.subjects.filter(key=key, closed_at=None).update(closed_at=timezone.now())
    if is_merged:  # a branch may have been deleted before its merge was seen
        watch.subjects.filter(key=key).update(is_merged=True)
    runs = watch.runs.filter(subject__key=key)
    closed = "The change was merged or closed before its tests finished."
    end_jobs(TestJob.objects.filter(run__in=runs), TestJob.State.CANCELLED, closed)
    end_runs(runs, Run.State.CANCELLED)


@transaction.atomic
def end_runs(runs: QuerySet[Run], state: Run.State, error: str = "") -> list[Run]:
    """Ends those that are still active, and returns them."""
    error = error_line(error)
    failure = {"error": error, "verdict": "incomplete", "verdict_reason": error}
    ended = end(runs, state, **(failure if state == Run.State.FAILED else {}))
    for run in ended:
        if state != Run.State.DONE:
            end_jobs(run.test_jobs.all(), TestJob.State.CANCELLED, "The tests stopped with the review.")
        announce(run_finished, run)
    return ended
