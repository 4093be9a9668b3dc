"""A watch's cost ceilings."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from localdost.base.exclusive import exclusive
from reviews.engine.passes.budget import Budget
from reviews.jobs.outages import retry_on_outage
from reviews.models import DraftJob, OutwardAction, Walkthrough
from watches.models import Watch


def money_left(watch: Watch, spent_on_it: float = 0) -> float | None:
    """What one more job may cost. None is no ceiling; a day is the last 24 hours."""
    ceilings = [] if watch.max_run_cost_usd is None else [watch.max_run_cost_usd - spent_on_it]
    if watch.max_daily_cost_usd is not None:
        ceilings.append(watch.max_daily_cost_usd - _spent_today(watch))
    return max(0, min(ceilings)) if ceilings else None


@contextmanager
def budget_for(watch: Watch, row: QuerySet[Any], spent_on_it: float = 0) -> Iterator[Budget]:
    """What is spent is added to the row's `cost_usd`, also when the work is cancelled between two calls."""
    # Two jobs at once would each count on all that is left of the day.
    with nullcontext() if watch.max_daily_cost_usd is None else exclusive(f"spending-{watch.pk}"):
        budget = Budget(money_left(watch, spent_on_it))
        try:
            yield budget
        finally:
            retry_on_outage(lambda: row.update(cost_usd=F("cost_usd") + budget.spent_usd))


def _spent_today(watch: Watch) -> float:
    since = timezone.now() - timedelta(days=1)
    spenders = (
        watch.runs.filter(started_at__gte=since),
        *(
            model.objects.filter(run__watch=watch, created_at__gte=since)
            for model in (Walkthrough, DraftJob, OutwardAction)
        ),
    )
    return float(sum(rows.aggregate(spent=Sum("cost_usd", default=0))["spent"] for rows in spenders))
