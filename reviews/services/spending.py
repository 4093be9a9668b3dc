"""A watch's cost ceilings."""

from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from reviews.models import Walkthrough
from watches.models import Watch


def money_left(watch: Watch, spent_on_it: float = 0) -> float | None:
    """What one more job may cost. None is no ceiling; a day is the last 24 hours."""
    ceilings = [] if watch.max_run_cost_usd is None else [watch.max_run_cost_usd - spent_on_it]
    if watch.max_daily_cost_usd is not None:
        ceilings.append(watch.max_daily_cost_usd - _spent_today(watch))
    return max(0, min(ceilings)) if ceilings else None


def _spent_today(watch: Watch) -> float:
    since = timezone.now() - timedelta(days=1)
    spenders = (
        watch.runs.filter(started_at__gte=since),
        Walkthrough.objects.filter(run__watch=watch, created_at__gte=since),
    )
    return float(sum(rows.aggregate(spent=Sum("cost_usd", default=0))["spent"] for rows in spenders))
