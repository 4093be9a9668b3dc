"""What an operator watches. It is all read from the database, so every web process gives the same answer."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, Min, Sum
from django.utils import timezone
from django_q.models import Schedule
from prometheus_client.core import GaugeMetricFamily

from localdost.paths import home
from localdost.server.startup import MINUTE_SCHEDULE
from reviews.models import Run, StoredArtifact, TestJob
from watches.models import Watch

WORKER_PATIENCE = timedelta(minutes=3)


def worker_is_alive() -> bool:
    """Only a running worker moves the schedule on."""
    recently = timezone.now() - WORKER_PATIENCE
    return bool(Schedule.objects.filter(name=MINUTE_SCHEDULE, next_run__gt=recently).exists())


def longest_waits() -> dict[str, timedelta]:
    """For each queue, the age of its oldest waiting work."""
    now = timezone.now()
    return {
        queue: now - (model.objects.filter(state="queued").aggregate(at=Min("created_at"))["at"] or now)
        for queue, model in (("reviews", Run), ("tests", TestJob))
    }


class Metrics:
    """A Prometheus collector. Its counts are gauges, because removing a watch lowers them."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        for name, model in (("runs", Run), ("test_jobs", TestJob)):
            counts = dict(model.objects.order_by().values_list("state").annotate(Count("pk")))
            by_state = {state: counts.get(state, 0) for state in model.State.values}
            yield _labelled(name, f"Stored {name.replace('_', ' ')}.", "state", by_state)
        waits = {queue: wait.total_seconds() for queue, wait in longest_waits().items()}
        yield _labelled("longest_wait_seconds", "The age of the oldest queued work.", "queue", waits)
        yield _gauge("worker_up", "Whether a worker keeps the schedule.", worker_is_alive())
        failing = Watch.objects.filter(paused=False).exclude(error="").count()
        yield _gauge("watches_failing", "Watches that show an error.", failing)
        cost = Run.objects.aggregate(total=Sum("cost_usd", default=0))["total"]
        yield _gauge("review_cost_usd", "What the stored reviews cost.", cost)
        stored = StoredArtifact.objects.aggregate(total=Sum("size", default=0))["total"]
        yield _gauge("artifact_bytes", "The size of the artifact store.", stored)
        yield _gauge("disk_free_bytes", "Free space under LOCALDOST_HOME.", shutil.disk_usage(home()).free)


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"localdost_{name}", meaning, value)


def _labelled(name: str, meaning: str, label: str, values: dict[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"localdost_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
