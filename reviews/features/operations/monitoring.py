"""What an operator watches. All but the disk is read from the database, so every web process agrees."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet, Sum
from django.db.models.functions import Now
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily

from localdost.base.paths import home
from localdost.base.queue import QUEUES
from reviews.jobs import outbox
from reviews.jobs.kinds import kinds_in
from reviews.models import Run, StoredArtifact, TestJob, WorkerHeartbeat
from reviews.runner.errors import DiskFull
from reviews.runner.sandbox.disk import require_room
from watches.models import Watch

WORKER_TIMEOUT = timedelta(minutes=3)


def record_heartbeat(queue: str) -> None:
    beat = WorkerHeartbeat(queue=queue, at=Now())
    WorkerHeartbeat.objects.bulk_create(
        [beat], update_conflicts=True, unique_fields=["queue"], update_fields=["at"]
    )


def queues_without_worker() -> list[str]:
    """The sweep sends each queue a message a minute. A worker takes it, or is busy with a job."""
    recently = Now() - WORKER_TIMEOUT
    alive = set(WorkerHeartbeat.objects.filter(at__gt=recently).values_list("queue", flat=True))
    return [
        queue
        for queue in QUEUES
        if queue not in alive
        and not any(kind.running().filter(heartbeat_at__gt=recently).exists() for kind in kinds_in(queue))
    ]


def worker_is_alive() -> bool:
    """Whether every queue has one."""
    return not queues_without_worker()


def disk_has_room() -> bool:
    """Under LOCALDOST_HOME. The database still answers reads from a full disk, but nothing can be stored."""
    try:
        require_room(home())
    except DiskFull:
        return False
    return True


class Backlog(NamedTuple):
    jobs: int
    longest_wait: timedelta


def longest_waits() -> dict[str, timedelta]:
    """For each queue, the age of its oldest waiting work."""
    return {queue: _backlog(queue).longest_wait for queue in QUEUES}


def _backlog(queue: str) -> Backlog:
    waiting: list[tuple[QuerySet[Any], str]] = [(kind.queued(), "created_at") for kind in kinds_in(queue)]
    if queue == "chores":
        waiting.append((outbox.due(), "due_at"))
    sums = [rows.aggregate(jobs=Count("pk"), since=Min(since)) for rows, since in waiting]
    now = timezone.now()
    oldest = min((each["since"] for each in sums if each["since"]), default=now)
    return Backlog(sum(each["jobs"] for each in sums), now - oldest)


class Metrics:
    """A Prometheus collector. Its counts are gauges, because removing a watch lowers them."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        for name, model in (("runs", Run), ("test_jobs", TestJob)):
            counts = dict(model.objects.order_by().values_list("state").annotate(Count("pk")))
            by_state = {state: counts.get(state, 0) for state in model.State.values}
            yield _labelled(name, f"Stored {name.replace('_', ' ')}.", "state", by_state)
        backlogs = {queue: _backlog(queue) for queue in QUEUES}
        waits = {queue: backlog.longest_wait.total_seconds() for queue, backlog in backlogs.items()}
        yield _labelled("longest_wait_seconds", "The age of the oldest queued work.", "queue", waits)
        waiting: dict[str, float] = {queue: backlog.jobs for queue, backlog in backlogs.items()}
        yield _labelled("waiting", "Work that waits for a worker.", "queue", waiting)
        down = queues_without_worker()
        yield _labelled("worker_up", "Whether it has a worker.", "queue", {q: q not in down for q in QUEUES})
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
