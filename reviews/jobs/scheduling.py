"""Which job a free worker takes. Watches take turns, so a busy one delays only itself."""

from collections import Counter
from datetime import timedelta

from django.db.models import Min
from django.utils import timezone

from reviews.jobs.kinds import Kind, kinds_in
from reviews.jobs.lifecycle import claim
from reviews.models import LastServed
from reviews.models.job import Job

PICKED_UP_WITHIN = timedelta(seconds=5)  # by a free worker


def claim_next(queue: str) -> tuple[Kind, Job] | None:
    """Of the watch that holds the fewest workers and, among those, has gone unserved the longest."""
    while next_jobs := _next_of_each_watch(queue):
        holding = Counter(
            watch
            for kind in kinds_in(queue)
            for watch in kind.running().values_list(kind.to_watch, flat=True)
        )
        served = LastServed.objects.filter(queue=queue).order_by("at").values_list("watch", flat=True)
        place = {watch: number for number, watch in enumerate(served, 1)}
        for watch in sorted(next_jobs, key=lambda watch: (holding[watch], place.get(watch, 0))):
            kind, job_id = next_jobs[watch]
            LastServed.objects.bulk_create(
                [LastServed(queue=queue, watch_id=watch, at=timezone.now())],
                update_conflicts=True,
                unique_fields=["queue", "watch"],
                update_fields=["at"],
            )
            if job := claim(kind.model, job_id):
                return kind, job
    return None


def others_wait(queue: str) -> bool:
    """Whether a job that does not give way has found no free worker."""
    since = timezone.now() - PICKED_UP_WITHIN
    kinds = (kind for kind in kinds_in(queue) if not kind.gives_way)
    return any(kind.queued().filter(created_at__lt=since).exists() for kind in kinds)


def _next_of_each_watch(queue: str) -> dict[int, tuple[Kind, int]]:
    found: dict[int, tuple[Kind, int]] = {}
    for kind in kinds_in(queue):
        if kind.gives_way and found:
            continue
        queued, its_watch = kind.queued(), kind.to_watch
        if kind.one_at_a_time:
            queued = queued.exclude(**{f"{its_watch}__in": kind.running().values(its_watch)})
        oldest = queued.values_list(its_watch).annotate(first=Min("pk"))
        for watch, job_id in oldest.order_by("first"):
            found.setdefault(watch, (kind, job_id))
    return found
