"""Queues the trial of a watch's set-up. It belongs to no run, so no list or notification knows of it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviews.jobs.lifecycle import end, wake_worker
from reviews.models import TestJob
from watches.models import Watch

KEPT_FOR = timedelta(days=1)  # as long as its cost counts towards the daily ceiling


def trials_of(watch: Watch) -> QuerySet[TestJob]:
    return watch.own_jobs.filter(kind=TestJob.Kind.TRIAL)


def queue_first_trial(watch: Watch) -> None:
    if watch.run_tests:
        queue_trial(watch)


@transaction.atomic
def queue_trial(watch: Watch, by: str = "", config: str = "", repaired: TestJob | None = None) -> TestJob:
    """It replaces one that is under way, unless that is the same request."""
    Watch.objects.select_for_update(no_key=True).get(pk=watch.pk)
    request = {"config": config, "repairs": bool(repaired)}
    if same := trials_of(watch).filter(state__in=TestJob.ACTIVE, **request).first():
        return same
    end(trials_of(watch), TestJob.State.SUPERSEDED, cause="A newer trial replaced this one.")
    trials_of(watch).filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
    job = watch.own_jobs.create(
        kind=TestJob.Kind.TRIAL, by=by, document=repaired.document if repaired else "", **request
    )
    wake_worker("tests")
    return job
